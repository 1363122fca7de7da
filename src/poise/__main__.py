from poise.cli.main import main

main()
