uniform lowp bool on;
precision highp vec4;
