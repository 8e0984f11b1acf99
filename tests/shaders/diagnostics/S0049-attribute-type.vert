attribute vec4 weights[2];
