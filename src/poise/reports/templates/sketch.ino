/*
 * {{ origin }} an Arduino sketch. Fill in the four functions below.
 *
 * Switch on with the {{ rig.axes[0] }} at 0, in the middle, and the pole hanging still.
 * Then send one letter at 115200 baud:
 *   r  print the readings, to check their signs with the motor off
 *   s  shake for {{ shaking.seconds }} s, and print the log for `poise identify`
 *   b  balance, from when you have lifted the pole to near upright
 * Any other letter switches the motor off.
 */
#include <Arduino.h>

/* Set up your pins and encoders. */
static void setUpRig() {}

/* Counts since switching on, growing where a positive input drives. */
static long positionCounts() { return 0; }

/* Counts since switching on. With the {{ rig.axes[0] }} growing to the right, these grow counter-clockwise. */
static long angleCounts() { return 0; }

/* Hold this {{ rig.control }}, which is within {{ '%g' % rig.input_limit }} either way. At 0 the motor is off. */
static void drive(float input) { (void)input; }

{{ header }}
static const unsigned long SAMPLE = {{ (rig.sample_time * 1e6) | round | int }}UL; /* microseconds */
static const long TURN = {{ rig.encoder_counts | int }}L;
static const signed char SHAKING[] PROGMEM = { /* hundredths of the limit */
{{ shaking.levels | numbers }}
};
static char mode;
static unsigned long due, samples;
static float before;

/* Random inputs, with a spring and a damper that keep it near the middle. */
static float shake(float position)
{
  const unsigned long hold = samples / {{ shaking.hold }};
  if (hold >= sizeof SHAKING || fabs(position) > {{ stop | c }}) {
    mode = 0;
    return 0.0f;
  }
  float input = {{ (rig.input_limit / 100) | c }} * (signed char)pgm_read_byte(&SHAKING[hold]);
  input -= {{ shaking.spring | c }} * position + {{ (shaking.damping / rig.sample_time) | c }} * (position - before);
  return {{ name }}_clip(input, {{ rig.input_limit | c }});
}

void setup()
{
  Serial.begin(115200);
  setUpRig();
  drive(0.0f);
  due = micros();
}

void loop()
{
  const int letter = Serial.read();
  if (letter > ' ') {
    drive(0.0f);
    mode = (char)letter;
    samples = 0;
    {{ name }}_reset();
    if (mode == 's' || mode == 'r') Serial.println(F("time (us),input (milli),position (counts),angle (counts)"));
    Serial.flush();
    due = micros();
  }
  if ((long)(micros() - due) < 0) return;
  due += SAMPLE;

  const unsigned long now = micros();
  const long position = positionCounts(), angle = angleCounts();
  const float fromUpright = (float)((angle % TURN + TURN) % TURN) * (6.2831853f / TURN) - 3.1415927f;
  const float measured[2] = {(float)position * {{ rig.hardware.resolutions[0] | c }}, fromUpright};
  const float input = mode == 'b' ? {{ name }}_step(measured) : mode == 's' ? shake(measured[0]) : 0.0f;
  drive(input);
  before = measured[0];
  if (mode == 's' || (mode == 'r' && samples % 50 == 0)) {
    Serial.print(now);
    Serial.print(',');
    Serial.print(lround(1000.0f * input));
    Serial.print(',');
    Serial.print(position);
    Serial.print(',');
    Serial.println(angle);
  }
  samples++;
}
