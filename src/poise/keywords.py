"""The Python functions take these as keywords, so a setting cannot have their names."""

OPTIONS = {"task", "run", "subject", "plant", "plan", "name", "algo", "preset", "seeds", "seed"}
OPTIONS |= {"jobs", "out", "config", "trials", "gif", "learning", "every"}
OPTIONS |= {"poles", "method", "policy", "scheduler", "progress", "force", "compiled", "features"}
OPTIONS |= {"iterations", "average", "only", "to", "language"}
