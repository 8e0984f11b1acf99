// set: fragment_highp=0
precision highp float;
