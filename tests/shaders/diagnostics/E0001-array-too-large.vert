uniform float samples[2000000000];
