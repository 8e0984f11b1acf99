varying int layer;
