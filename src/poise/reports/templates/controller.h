/*
{% for note in notes %}
 * {{ note }}
{% endfor %}
 *
 * This file defines poise_act, so include it in just one source file.
 */
#ifndef POISE_CONTROLLER_H
#define POISE_CONTROLLER_H

float poise_act(const float *state);

{% if tilings or law %}
static float poise_coordinate(const float *state, int axis)
{
  float value = state[axis];
{% if wraps %}
  if (axis == 2 && value > -1e6f && value < 1e6f) /* the angle wraps round */
    value -= 6.2831853f * (float)(long)(value / 6.2831853f + (value < 0 ? -0.5f : 0.5f));
{% endif %}
  return value;
}

{% endif %}
{% if entries is defined %}
#define POISE_ACTIONS {{ actions | length }}
static const float poise_actions[POISE_ACTIONS] = {
{{ actions | numbers }}
};

/* For each entry, {{ 'the square root of ' if bits == 16 }}how far each action falls short of the best. */
static const {{ 'unsigned short' if bits == 16 else 'float' }} poise_table[{{ entries.size }}] = {
{{ entries | numbers }}
};

static void poise_add(float *costs, long entry, float weight)
{
  int action;
  for (action = 0; action < POISE_ACTIONS; action++) {
    float stored = (float)poise_table[entry * POISE_ACTIONS + action];
    costs[action] += weight * stored{{ ' * stored' if bits == 16 }};
  }
}
{% if tilings %}

#define POISE_AXES {{ sizes | length }}
/* The {{ 'nodes' if grid else 'borders between cells' }} of each axis, one axis after another, and a spare. */
static const long poise_counts[POISE_AXES] = {
{{ sizes | numbers }}
};
static const float poise_marks[] = {
{{ marks | numbers }}
};
{% endif %}

{% if grid %}
/* Interpolate over a simplex: walk up from the box's lowest corner, largest fraction first. */
static void poise_look_up(const float *state, float *costs)
{
  const float *nodes = poise_marks;
  float fractions[POISE_AXES], left = 1.0f;
  long strides[POISE_AXES], entry = 0, stride = {{ entries | length }};
  int axis, turn;
  for (axis = 0; axis < POISE_AXES; nodes += poise_counts[axis++]) {
    float value = poise_coordinate(state, axis), fraction;
    long node = 0;
    while (node < poise_counts[axis] - 2 && value >= nodes[node + 1]) node++;
    fraction = (value - nodes[node]) / (nodes[node + 1] - nodes[node]);
    fractions[axis] = fraction > 0.0f ? (fraction < 1.0f ? fraction : 1.0f) : 0.0f;
    strides[axis] = stride /= poise_counts[axis];
    entry += node * stride;
  }
  for (turn = 0; turn < POISE_AXES; turn++) {
    int largest = 0;
    for (axis = 1; axis < POISE_AXES; axis++)
      if (fractions[axis] > fractions[largest]) largest = axis;
    poise_add(costs, entry, left - fractions[largest]);
    left = fractions[largest];
    entry += strides[largest];
    fractions[largest] = -1.0f;
  }
  poise_add(costs, entry, left);
}
{% elif tilings %}
static void poise_look_up(const float *state, float *costs)
{
  const float *borders = poise_marks;
  int tiling, axis;
  for (tiling = 0; tiling < {{ tilings }}; tiling++) {
    long entry = tiling;
    for (axis = 0; axis < POISE_AXES; borders += poise_counts[axis++]) {
      long cell = 0;
      while (cell < poise_counts[axis] && poise_coordinate(state, axis) >= borders[cell]) cell++;
      entry = entry * (poise_counts[axis] + 1) + cell;
    }
    poise_add(costs, entry, 1.0f);
  }
}
{% elif keys is not none %}
static const float poise_states[{{ keys.size }}] = {
{{ keys | numbers }}
};

static void poise_look_up(const float *state, float *costs)
{
  long entry;
  for (entry = 0; entry < {{ keys | length }}; entry++) {
    const float *own = poise_states + entry * {{ keys.shape[1] }};
    int axis = 0;
    while (axis < {{ keys.shape[1] }} && own[axis] <= state[axis] && own[axis] >= state[axis]) axis++;
    if (axis == {{ keys.shape[1] }}) poise_add(costs, entry, 1.0f);
  }
}
{% else %}
static void poise_look_up(const float *state, float *costs)
{
  if (state[0] >= 0.0f && state[0] < {{ entries | length }}.0f) poise_add(costs, (long)state[0], 1.0f);
}
{% endif %}

{{ 'static float poise_greedy' if law else 'float poise_act' }}(const float *state)
{
  float costs[POISE_ACTIONS] = {0};
  int action, best = 0;
  poise_look_up(state, costs);
  for (action = 1; action < POISE_ACTIONS; action++)
    if (costs[action] < costs[best]) best = action;
  return poise_actions[best];
}

{% endif %}
{% if law %}
/* The gain K of u = -K z, and the limit of u. */
static const float poise_gain[{{ law.gain.size }}] = {
{{ law.gain | numbers }}
};
static const float poise_limit = {{ law.limit | numbers | trim }};
{% if 'ranges' in law %}
/* That law acts within these ranges, the table beyond twice those, and a blend in between. */
static const float poise_ranges[{{ law.gain.size }}] = {
{{ law.ranges | numbers }}
};
{% endif %}

float poise_act(const float *state)
{
  float input = 0.0f{{ ", away = 0.0f" if 'ranges' in law }};
  int axis;
  for (axis = 0; axis < {{ law.gain.size }}; axis++) {
    float value = poise_coordinate(state, axis);
    input -= poise_gain[axis] * value;
{% if 'ranges' in law %}
    value = (value < 0.0f ? -value : value) / poise_ranges[axis] - 1.0f;
    if (value > away) away = value < 1.0f ? value : 1.0f;
{% endif %}
  }
  if (!(input <= poise_limit && input >= -poise_limit))
    input = input > 0.0f ? poise_limit : input < 0.0f ? -poise_limit : 0.0f;
{% if 'ranges' in law %}
  if (away > 0.0f) input = (1.0f - away) * input + away * poise_greedy(state);
{% endif %}
  return input;
}

{% endif %}
#endif
