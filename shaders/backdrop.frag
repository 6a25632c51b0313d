#version 330 core
uniform vec3 centre_colour;
uniform vec3 edge_colour;
in vec2 place;
out vec4 pixel;

void main() {
    vec2 from_light = (place - vec2(0.0, 0.25)) * vec2(0.6, 0.7);
    vec3 colour = mix(centre_colour, edge_colour, min(dot(from_light, from_light), 1.0));
    // Half a level of noise hides the bands in so gentle a gradient.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    pixel = vec4(colour + dither / 255.0, 1.0);
}
