# A stand-in solver for tuning.py. usage: awk -f noisy.awk FUNCTION PLACE SEED X1 ... X6
# It reads its case's size, and prints its score. With a seed of 0 it prints its loss instead:
# how far the score's logarithm is from the best, without noise. PLACE moves the best settings.

function abs(a) { return a < 0 ? -a : a }
function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.283185307 * rand()) }
function squares(count, shift,    i, sum) {
  for (i = 1; i <= count; i++) sum += (u[i] - shift) ^ 2
  return sum
}

function loss(name,    i, sum, near, far) {
  if (name == "slope") return u[1] < 0 ? 0.15 * u[1] ^ 2 : 1.5 * u[1] ^ 2
  if (name == "waves") return 0.2 * u[1] ^ 2 + 0.03 * (1 - cos(25 * u[1]))
  if (name == "valley") return 2 * (u[1] - u[2]) ^ 2 + 0.1 * (u[1] + u[2]) ^ 2
  if (name == "cliff") return u[1] + u[2] > 0.15 ? FAILS : 0.4 * squares(2, 0)
  if (name == "peaks") {
    near = exp(-12 * squares(3, 0))
    far = 0.6 * exp(-5 * squares(3, best[1] < 0.5 ? 0.4 : -0.4))
    return 0.2 * (1 - (near > far ? near : far))
  }
  if (name == "cost") return log(1 + 10 * squares(4, 0))
  if (name == "idle") return 0.15 * abs(u[2]) + 0.5 * u[4] ^ 2
  if (name == "bowl") {
    for (i = 1; i <= 6; i++) sum += 0.6 / i * u[i] ^ 2
    return sum
  }
  for (i = 1; i < 6; i++) sum += 0.3 * (u[i + 1] - u[i] - u[i] ^ 2) ^ 2 + 0.05 * u[i] ^ 2
  return sum
}

BEGIN {
  FAILS = 1
  srand(ARGV[2] + 0)
  for (i = 1; i <= 6; i++) {
    best[i] = 0.15 + 0.7 * rand()
    u[i] = ARGV[3 + i] - best[i]
    mixed = (mixed * 7919 + int(ARGV[3 + i] * 1e6)) % 1000000007
  }
  lost = loss(ARGV[1])
  if (ARGV[3] == 0) { print lost; exit }
  if (ARGV[1] == "cliff" && lost == FAILS) exit 1
  # Some of the noise comes with the seed, and as much again with the seed and the settings.
  srand(ARGV[3] + 0); noise = 0.02 * normal()
  srand((ARGV[3] + mixed) % 2147483647); noise += 0.02 * normal()
  getline size < "/dev/stdin"
  printf "Score = %d\n", size * exp(noise + (ARGV[1] == "cost" ? lost : -lost))
}
