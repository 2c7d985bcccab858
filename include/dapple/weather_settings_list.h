// The part of settings_list.h for sky, fog, water and particles.

// clang-format off
DAPPLE_NUMBER(float, weather_hour, "weather.hour", -1, -1, 24, "Solar time, which places the sky's sun and moon; below 0, as the scene says")
DAPPLE_NUMBER(float, weather_clouds, "weather.clouds", -1, -1, 1, "Cloud coverage, from clear to a storm; below 0, as the scene says")
DAPPLE_NUMBER(float, weather_haze, "weather.haze", -1, -1, 50, "Aerosols in the sky's air, where 1 is a clear day; below 0, as the scene says")
DAPPLE_NUMBER(float, weather_fog, "weather.fog", -1, -1, 1, "Extinction per metre of the height fog; below 0, as the scene says")
DAPPLE_NUMBER(float, weather_rain, "weather.rain", -1, -1, 1, "From dry to a downpour; below 0, as the scene says")
DAPPLE_NUMBER(float, weather_snow, "weather.snow", -1, -1, 1, "From none to a blizzard; below 0, as the scene says")
DAPPLE_NUMBER(float, weather_wind, "weather.wind", -1, -1, 60, "Metres a second that carry clouds and particles; below 0, as the scene says")
DAPPLE_NUMBER(float, fog_range, "fog.range", 1500, 1, 100000, "Metres within which fog gets shadow rays; beyond, only clouds and fog shade it")
DAPPLE_NUMBER(int, fog_rows, "fog.rows", 72, 8, 270, "The most rows of the froxel volume")
DAPPLE_NUMBER(int, cloud_rows, "clouds.rows", 540, 16, 2160, "The most rows of the picture of the clouds; half as many are marched in each frame")
DAPPLE_NUMBER(int, cloud_steps, "clouds.steps", 96, 16, 512, "The most steps of a ray through the clouds")
DAPPLE_NUMBER(float, particle_share, "particles.share", 1, 0, 4, "Scales the number of particles in every effect")
DAPPLE_NUMBER(float, wave_scale, "water.waves", 1, 0, 4, "Scales the height of all waves")
DAPPLE_NUMBER(float, ruin_scale, "ruin.spread", 1, 0, 100, "Scales the radius of every ruined region")
// clang-format on
