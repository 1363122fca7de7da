#define POISE_ACTIONS {{ actions | length }}
static const float poise_actions[POISE_ACTIONS] POISE_FLASH = {
{{ actions | numbers }}
};

/* For each entry, {{ {8: 'in 4 bits of exponent and 4 of fraction, ', 16: 'the square root of '}.get(bits, '') }}how far each action falls short of the best.{{ '\n   The other half is this one backwards.' if mirrored }} */
static const {{ {8: 'uint8_t', 16: 'uint16_t', 32: 'float'}[bits] }} poise_table[{{ entries.size }}] POISE_FLASH = {
{{ entries | numbers }}
};

static void poise_add(float *costs, {{ index }} entry, float weight)
{
  {{ index }} slot = entry * POISE_ACTIONS;
  int action;
  for (action = 0; action < POISE_ACTIONS; action++, slot++) {
{% set item = "poise_table[slot < %d ? slot : %d - slot]" % (entries.size, rows * actions | length - 1) if mirrored else "poise_table[slot]" %}
{% if bits == 8 %}
    const uint8_t stored = POISE_READ(byte, {{ item }});
    union { uint32_t bits; float value; } gap;
    gap.bits = (uint32_t)(uint16_t)((stored + 0x6F0) << 3) << 16;
    if (stored) costs[action] += weight * gap.value;
{% else %}
    float stored = (float)POISE_READ({{ 'word' if bits == 16 else 'float' }}, {{ item }});
    costs[action] += weight * stored{{ ' * stored' if bits == 16 }};
{% endif %}
  }
}
{% if tilings %}

#define POISE_AXES {{ sizes | length }}
/* The {{ 'nodes' if grid else 'borders between cells' }} of each axis, one axis after another, and a spare. */
static const {{ index }} poise_counts[POISE_AXES] = {
{{ sizes | numbers }}
};
static const float poise_marks[] POISE_FLASH = {
{{ marks | numbers }}
};
{% endif %}

{% if grid %}
/* Interpolate over a simplex: walk up from the box's lowest corner, largest fraction first. */
static void poise_look_up(const float *state, float *costs)
{
  static const {{ index }} strides[POISE_AXES] = { {{ strides | join(", ") }} };
  static const float per_width[] POISE_FLASH = {
{{ per_width | numbers }}
  };
  const float *nodes = poise_marks;
  float fractions[POISE_AXES], left = 1.0f;
  {{ index }} entry = 0;
  int axis, turn;
  for (axis = 0; axis < POISE_AXES; nodes += poise_counts[axis++]) {
    float value = {{ coordinate }}, fraction;
    {{ index }} node = 0, above = poise_counts[axis] - 1;
    while (above - node > 1) {
      const {{ index }} middle = (node + above) >> 1;
      if (value >= POISE_READ(float, nodes[middle])) node = middle;
      else above = middle;
    }
    fraction = (value - POISE_READ(float, nodes[node])) * POISE_READ(float, per_width[nodes - poise_marks + node]);
    fractions[axis] = fraction > 0.0f ? (fraction < 1.0f ? fraction : 1.0f) : 0.0f;
    entry += node * strides[axis];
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
    {{ index }} entry = tiling;
    for (axis = 0; axis < POISE_AXES; borders += poise_counts[axis++]) {
      {{ index }} cell = 0;
      while (cell < poise_counts[axis] && {{ coordinate }} >= POISE_READ(float, borders[cell])) cell++;
      entry = entry * (poise_counts[axis] + 1) + cell;
    }
    poise_add(costs, entry, 1.0f);
  }
}
{% elif keys is not none %}
static const float poise_states[{{ keys.size }}] POISE_FLASH = {
{{ keys | numbers }}
};

static void poise_look_up(const float *state, float *costs)
{
  {{ index }} entry;
  for (entry = 0; entry < {{ keys | length }}; entry++) {
    const float *own = poise_states + entry * {{ keys.shape[1] }};
    int axis = 0;
    while (axis < {{ keys.shape[1] }} && POISE_READ(float, own[axis]) <= state[axis]
           && POISE_READ(float, own[axis]) >= state[axis]) axis++;
    if (axis == {{ keys.shape[1] }}) poise_add(costs, entry, 1.0f);
  }
}
{% else %}
static void poise_look_up(const float *state, float *costs)
{
  if (state[0] >= 0.0f && state[0] < {{ rows }}.0f) poise_add(costs, ({{ index }})state[0], 1.0f);
}
{% endif %}

{{ 'static float poise_greedy' if law else 'float poise_act' }}(const float *state)
{
  float costs[POISE_ACTIONS] = {0};
  int action, best = 0;
  poise_look_up(state, costs);
  for (action = 1; action < POISE_ACTIONS; action++)
    if (costs[action] < costs[best]) best = action;
  return POISE_READ(float, poise_actions[best]);
}

