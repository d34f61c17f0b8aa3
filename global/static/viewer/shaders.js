// The vertex and the fragment shader of each program. The service shades its pictures as WORLD does.

export const WORLD = [
  `layout(location = 0) in vec3 position;
  layout(location = 1) in vec2 texel;
  layout(location = 2) in vec2 luxel;
  layout(location = 3) in vec4 normal;
  uniform mat4 projection, placement;
  uniform vec2 lightSize, textureCovers;
  out vec3 own, placed, facing, turned;
  out vec2 inTexture;
  centroid out vec2 inLight;
  void main() {
    own = position;
    placed = (placement * vec4(position, 1)).xyz;
    facing = normal.xyz / 127.0;
    turned = mat3(placement) * facing;
    inTexture = texel / textureCovers;
    inLight = luxel / 16.0 / lightSize;
    gl_Position = projection * vec4(placed, 1);
  }`,
  `uniform sampler2D light, image;
  uniform vec4 colour;
  uniform vec3 eye, tint;
  uniform float hasImage, isSky, waves, seconds;
  in vec3 own, placed, facing, turned;
  in vec2 inTexture;
  centroid in vec2 inLight;
  out vec4 pixel;

  // 1 on lines that are a step apart, which fade where they would crowd.
  float grid(float step) {
    vec3 footprint = max(fwidth(own), 0.001);
    vec3 fromLine = abs(mod(own + step / 2.0, step) - step / 2.0) / max(footprint, step / 96.0);
    vec3 lines = clamp(1.2 - fromLine, 0.0, 1.0) * clamp(1.5 - 6.0 * footprint / step, 0.0, 1.0);
    lines *= vec3(lessThan(abs(facing), vec3(0.7)));
    return max(lines.x, max(lines.y, lines.z));
  }

  // The sky's six faces lie one below the other.
  vec3 sky(vec3 ray) {
    vec3 size = abs(ray);
    ray /= max(size.x, max(size.y, size.z));
    vec3 place = size.x >= size.y && size.x >= size.z ? vec3(-ray.y * ray.x, -ray.z, ray.x > 0.0 ? 0 : 1)
      : size.y >= size.z ? vec3(ray.x * ray.y, -ray.z, ray.y > 0.0 ? 2 : 3)
      : vec3(-ray.y, ray.x * ray.z, ray.z > 0.0 ? 4 : 5);
    return textureLod(image, (place.xy * 0.498 + 0.5 + vec2(0, place.z)) / vec2(1, 6), 0.0).rgb;
  }

  void main() {
    vec3 shade = colour.rgb;
    if (isSky > 0.0) {
      if (hasImage > 0.0) shade = sky(placed - eye);
    } else if (hasImage > 0.0) {
      vec2 ripple = waves * 0.06 * sin(inTexture.yx * 8.0 + seconds);
      shade = 2.0 * texture(image, inTexture + ripple).rgb * texture(light, inLight).rgb + tint;
    } else {
      float relief = 1.05 + dot(turned, vec3(0.09, 0.05, 0.2));
      shade = shade * texture(light, inLight).rgb * relief * (1.0 - max(0.2 * grid(64.0), 0.07 * grid(16.0))) + tint;
    }
    pixel = vec4(shade, 1) * colour.a;
  }`,
];

export const SHAPES = [
  `layout(location = 0) in vec3 position;
  layout(location = 1) in vec3 normal;
  uniform mat4 projection, placement;
  out float relief;
  void main() {
    relief = 0.75 + dot(normalize(mat3(placement) * normal), vec3(0.14, 0.08, 0.28));
    gl_Position = projection * placement * vec4(position, 1);
  }`,
  `uniform vec4 colour;
  in float relief;
  out vec4 pixel;
  void main() { pixel = vec4(colour.rgb * relief, 1) * colour.a; }`,
];

/** Each instance is a stretch between two places and moments, drawn as a ribbon that faces the eye. */
export const LINES = [
  `layout(location = 0) in vec4 from;
  layout(location = 1) in vec4 to;
  uniform mat4 projection;
  uniform vec3 eye;
  uniform float width, pixelSize;
  out vec3 fromEye;
  out float moment;
  void main() {
    vec4 end = gl_VertexID < 2 ? from : to;
    vec3 side = cross(to.xyz - from.xyz, end.xyz - eye);
    float reach = max(width, 1.1 * width * pixelSize * distance(end.xyz, eye)) / 2.0;
    vec3 placed = end.xyz + side / max(length(side), 1e-6) * reach * (gl_VertexID % 2 == 0 ? 1.0 : -1.0);
    fromEye = placed - eye;
    moment = end.w;
    gl_Position = projection * vec4(placed, 1);
  }`,
  `uniform vec4 colour;
  uniform float now;
  in vec3 fromEye;
  in float moment;
  out vec4 pixel;
  void main() {
    // What is still to come is faint. A long run shows only two minutes either way, and nothing blocks the view.
    float strength = (moment <= now ? 1.0 : 0.35) * clamp(8.0 - abs(moment - now) / 15000.0, 0.0, 1.0);
    pixel = vec4(colour.rgb, 1) * colour.a * strength * smoothstep(30.0, 110.0, length(fromEye));
  }`,
];
