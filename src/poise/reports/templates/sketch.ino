/*
 * {{ origin }} an Arduino sketch. Fill in the five functions below.
 *
 * Switch on with the cart in the middle and the pole hanging still.
 * Then send one letter, on a line of its own, at 115200 baud:
 *   r  print the readings, to check their signs with the motor off
 *   s  check the motor with a short push, shake for {{ shaking.seconds }} s, and print the log for `poise identify`
{% if known %}
 *   b  balance: lift the pole to near upright, and let go as soon as the motor takes over
{% endif %}
 * Anything else stops the motor.
 */
#include <Arduino.h>

/* Set up your pins and encoders. */
static void setUpRig() {}

/* Counts since switching on, growing to the right. */
static long positionCounts() { return 0; }

/* Counts since switching on, growing counter-clockwise. */
static long angleCounts() { return 0; }

/* Hold this {{ rig.control }}, which is positive to the right, and within {{ '%g' % rig.input_limit }} either way. */
static void drive(float input) { (void)input; }

/* Bring the cart to rest: brake a motor, or stop stepping. An input of 0 would let it run on. */
static void stopMotor() {}

{{ header }}
static const unsigned long SAMPLE = {{ (rig.sample_time * 1e6) | round | int }}UL; /* microseconds */
static const unsigned long PUSH = {{ rig.steps_in(0.05) }}, CHECK = {{ rig.steps_in(0.05) * 8 }}; /* samples */
static const long TURN = {{ rig.encoder_counts | int }}L;
static const float COUNT = {{ rig.hardware.resolutions[0] | c }}, LIMIT = {{ rig.input_limit | c }};
static const float STRENGTH = 1.0f; /* lower it to shake more gently */
static const signed char SHAKING[] PROGMEM = { /* hundredths of the limit */
{{ shaking.levels | numbers }}
};
static char mode, typed, letters;
static unsigned long due, began, samples;
static float first, before;

static float halt(const __FlashStringHelper *why)
{
  stopMotor();
  mode = 0;
  Serial.println(why);
  return 0.0f;
}

/* A push and its opposite. Then random inputs, with a spring and a damper towards the middle. */
static float shake(float position)
{
  if (fabs(position) > {{ (0.8 * rig.limits[0]) | c }}) return halt(F("Stopped near the end of the track. Start in the middle, or lower STRENGTH."));
  if (samples == 0) first = position;
  if (samples < 2 * PUSH) return (samples < PUSH ? 0.6f : -0.6f) * LIMIT;
  if (samples == 3 * PUSH && position - first < 1.5f * COUNT)
    return halt(position - first < -1.5f * COUNT ? F("Stopped: a push to the right made the position fall. Turn one sign round.")
                                                 : F("Stopped: a push did not move the position. Check the motor and the encoder."));
  if (samples < CHECK) return 0.0f;
  const unsigned long hold = (samples - CHECK) / {{ shaking.hold }};
  if (hold >= sizeof SHAKING) return halt(F("Done."));
  float input = STRENGTH * LIMIT / 100 * (signed char)pgm_read_byte(&SHAKING[hold]);
  if (fabs(position) > {{ shaking.within | c }}) input = 0.0f;
  input -= {{ shaking.spring | c }} * position + {{ (shaking.damping / rig.sample_time) | c }} * (position - before);
  return {{ name }}_clip(input, LIMIT);
}

static void listen()
{
  const int letter = Serial.read();
  if (letter > ' ') {
    stopMotor();
    mode = 0;
    typed = (char)letter;
    letters = letters ? 2 : 1;
  } else if (letter >= 0 && letters) {
    mode = letters == 1 ? typed : 0;
    letters = 0;
{% if not known %}
    if (mode == 'b') halt(F("This sketch does not know your rig. Record a log, and run poise identify."));
{% endif %}
    if (mode == 's' || mode == 'r') Serial.println(F("time (us),input (milli),position (counts),angle (counts)"));
    Serial.flush();
    {{ name }}_reset();
    samples = 0;
    due = began = micros();
  }
}

void setup()
{
  Serial.begin(115200);
  setUpRig();
  stopMotor();
  due = micros();
}

void loop()
{
  listen();
  if ((long)(micros() - due) < 0) return;
  due += SAMPLE;

  const unsigned long time = micros() - began;
  const long position = positionCounts(), angle = angleCounts();
  const float fromUpright = (float)((angle % TURN + TURN) % TURN) * (6.2831853f / TURN) - 3.1415927f;
  const float measured[2] = {(float)position * COUNT, fromUpright};
  const float input = mode == 'b' ? {{ name }}_step(measured) : mode == 's' ? shake(measured[0]) : 0.0f;
  if (mode == 's' || (mode == 'b' && {{ name }}_is_driving())) drive(input);
  else stopMotor();
  if (mode == 'b' && {{ name }}_stopped) halt(F("It fell, or came near the end of the track. Send b to begin again."));
  before = measured[0];
  if (mode == 's' || (mode == 'r' && samples % 50 == 0)) {
    Serial.print(time);
    Serial.print(',');
    Serial.print(lround(1000.0f * input));
    Serial.print(',');
    Serial.print(position);
    Serial.print(',');
    Serial.println(angle);
  }
  samples++;
}
