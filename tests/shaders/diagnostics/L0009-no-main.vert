attribute vec4 position;
