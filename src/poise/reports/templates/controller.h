/*
{% for note in notes %}
 *{{ (" " ~ note).rstrip() }}
{% endfor %}
 *
 * This file defines its functions, so include it in just one source file.
 */
#ifndef POISE_CONTROLLER_H
#define POISE_CONTROLLER_H

#include <stdint.h>
#ifdef __AVR__
#include <avr/pgmspace.h>
#define POISE_FLASH PROGMEM
#define POISE_READ(kind, item) pgm_read_##kind(&(item))
#else
#define POISE_FLASH
#define POISE_READ(kind, item) (item)
#endif

float poise_act(const float *state);
{% if observer %}
float poise_step(const float *measured);
void poise_reset(void);
int poise_is_driving(void);
{% endif %}

{% if law or pid or observer %}
static float poise_clip(float value, float limit)
{
  return value > limit ? limit : value < -limit ? -limit : value >= -limit ? value : 0.0f;
}

{% endif %}
{% if wraps %}
static float poise_wrap(float angle)
{
  if (!(angle > -1e6f && angle < 1e6f)) return angle;
  return angle - 6.2831853f * (float)(long)(angle / 6.2831853f + (angle < 0 ? -0.5f : 0.5f));
}

{% endif %}
{% set coordinate = "(axis == 2 ? poise_wrap(state[2]) : state[axis])" if wraps else "state[axis]" %}
{% if entries is defined %}
{% include "table.h" %}

{% endif %}
{% if law %}
{% if law.ranges %}
/* A linear law acts near rest, the table far from it, and a blend in between. */
{% endif %}
float poise_act(const float *{{ "given" if wraps else "state" }})
{
{% if wraps %}
  const float state[4] = {given[0], given[1], poise_wrap(given[2]), given[3]};
{% endif %}
  float input = poise_clip(-({{ law.gain | times("state") }}), {{ limit | c }});
{% if law.ranges %}
  static const float per_range[{{ axes }}] = { {% for reach in law.ranges %}{{ ", " if not loop.first }}{{ (1 / reach) | c }}{% endfor %} };
  float away = 1.0f;
  int axis;
  for (axis = 0; axis < {{ axes }}; axis++) {
    const float size = (state[axis] < 0.0f ? -state[axis] : state[axis]) * per_range[axis];
    if (size > away) away = size;
  }
  if (away >= 2.0f) return poise_greedy(state);
  if (away > 1.0f) input += (away - 1.0f) * (poise_greedy(state) - input);
{% endif %}
  return input;
}

{% elif pid %}
static float poise_sums[2];

/* The outer PID asks for a lean, and the inner one holds it. A sum rests while its output is saturated. */
float poise_act(const float *state)
{
  const float outer[3] = {state[0], poise_sums[0], state[1]};
  const float wanted = {{ pid.outer | times("outer") }};
  const float lean = poise_clip(wanted, {{ pid.lean_limit | c }});
  const float inner[3] = {lean - state[2], poise_sums[1], -state[3]};
  const float input = {{ pid.inner | times("inner") }};
  if (wanted < {{ pid.lean_limit | c }} && -wanted < {{ pid.lean_limit | c }}) poise_sums[0] += {{ pid.sample_time | c }} * outer[0];
  if (input < {{ limit | c }} && -input < {{ limit | c }}) poise_sums[1] += {{ pid.sample_time | c }} * inner[0];
  return poise_clip(input, {{ limit | c }});
}

{% endif %}
{% if observer %}
{% include "observer.h" %}

{% endif %}
#endif
