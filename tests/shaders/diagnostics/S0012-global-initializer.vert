uniform float time;
float phase = time * 2.0;
