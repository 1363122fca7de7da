{% set size, sensors, late = observer.onward | length, observer.axes | length, weights.shape[1] %}
/* A Kalman filter's estimate for when the next input will act: the state, an unknown input, and
   any offsets. Then the inputs that are on their way, as whole numbers, which a board sums faster. */
static float poise_known[{{ size }}];
static int16_t poise_inputs[{{ late }}];
static uint8_t poise_running, poise_stopped;

static float poise_on_its_way(int sensor)
{
  static const int16_t weights[{{ weights.size }}] POISE_FLASH = {
{{ weights | numbers }}
  };
  int32_t sum = 0;
  int place;
  for (place = 0; place < {{ late }}; place++)
    sum += (int32_t)(int16_t)POISE_READ(word, weights[sensor * {{ late }} + place]) * poise_inputs[place];
  return (float)sum;
}

static void poise_correct(const float *read)
{
  float *known = poise_known, surprise[{{ sensors }}];
{% for row in observer.expected %}
  surprise[{{ loop.index0 }}] = read[{{ loop.index0 }}] - {{ per_weight[loop.index0] | c }} * poise_on_its_way({{ loop.index0 }})
      - ({{ row[:size] | times("known") }});
{% endfor %}
{% if wraps %}
  surprise[1] = poise_wrap(surprise[1]);
{% endif %}
{% for row in observer.gain %}
  known[{{ loop.index0 }}] += {{ row | times("surprise") }};
{% endfor %}
{% if wraps %}
  known[2] = poise_wrap(known[2]);
{% endif %}
}

static void poise_advance(float input)
{
  float now[{{ size }}];
  int place;
  for (place = {{ late - 1 }}; place > 0; place--) poise_inputs[place] = poise_inputs[place - 1];
  poise_inputs[0] = (int16_t)(input * {{ observer.per_input | c }});
  for (place = 0; place < {{ size }}; place++) now[place] = poise_known[place];
  now[{{ axes }}] += input; /* the unknown input acts as this one does */
{% for row in observer.onward[:axes] %}
  poise_known[{{ loop.index0 }}] = {{ row[:size] | times("now") }};
{% endfor %}
}

void poise_reset(void)
{
  poise_running = poise_stopped = 0;
{% if pid %}
  poise_sums[0] = poise_sums[1] = 0.0f;
{% endif %}
}

int poise_is_driving(void)
{
  return poise_running && !poise_stopped;
}

static int poise_within(float value, float limit)
{
  return value < limit && value > -limit;
}

{% macro within(limits) %}{% for size in limits %}{{ " && " if not loop.first }}poise_within(read[{{ loop.index0 }}], {{ size | c }}){% endfor %}{% endmacro %}
float poise_step(const float *measured)
{
  const float read[{{ sensors }}] = { {% for offset in observer.offsets %}{{ ", " if not loop.first }}measured[{{ loop.index0 }}]{{ " - (" ~ offset | c ~ ")" if offset }}{% endfor %} };
  float relief, input;
  int place;
  if (poise_stopped) return 0.0f;
  if (!poise_running) {
    if (!({{ within(starts) }})) return 0.0f;
    poise_running = 1;
    for (place = 0; place < {{ size }}; place++) poise_known[place] = 0.0f;
    for (place = 0; place < {{ late }}; place++) poise_inputs[place] = 0;
{% for axis in observer.axes %}
    poise_known[{{ axis }}] = read[{{ loop.index0 }}];
{% endfor %}
  }
  if (!({{ within(stops) }})) {
    poise_stopped = {{ within([3e38] * sensors) }};
    poise_advance(0.0f);
    return 0.0f;
  }
  poise_correct(read);
  /* Make up for dry friction, and then for the dead zone. */
  relief = {{ observer.friction | c }} * poise_clip(poise_known[1] * {{ (1 / sliding) | c }}, 1.0f);
  input = poise_clip(poise_act(poise_known) + relief, {{ (observer.limit - observer.dead_zone) | c }});
  poise_advance(input - relief);
  return input + poise_clip({{ steep | c }} * input, {{ observer.dead_zone | c }});
}

