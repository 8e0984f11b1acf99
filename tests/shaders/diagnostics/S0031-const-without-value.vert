const float pi;
