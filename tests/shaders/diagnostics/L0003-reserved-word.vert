attribute vec4 input;
