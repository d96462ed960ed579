//! Primes and factors of numbers below 2^31.

use num_integer::gcd;

/// The Miller–Rabin test, with bases that make it exact for 32 bits.
pub(super) fn is_prime(number: u32) -> bool {
    if number < 3 || number.is_multiple_of(2) {
        return number == 2;
    }
    let (modulus, twos) = (u64::from(number), (number - 1).trailing_zeros());
    let square = |x: u64| x * x % modulus;
    let passes = |base: u64| {
        let odd = (number - 1) >> twos;
        let bits = (0..=odd.ilog2()).rev().map(|bit| odd >> bit & 1 == 1);
        let power = bits.fold(1, |x, set| if set { square(x) * base % modulus } else { square(x) });
        let mut squares =
            std::iter::successors(Some(power), |&x| Some(square(x))).take(twos as usize);
        base == modulus || power == 1 || squares.any(|x| x == modulus - 1)
    };
    [2, 7, 61].into_iter().all(passes)
}

/// Each prime factor of a positive number, from the least, with its full power in that number.
pub(super) fn prime_powers(mut number: u32) -> Vec<(u32, u32)> {
    let mut powers = Vec::new();
    while number > 1 {
        let (prime, before) = (prime_factor(number), number);
        while number.is_multiple_of(prime) {
            number /= prime;
        }
        powers.push((prime, before / number));
    }
    powers.sort_unstable();
    powers
}

/// Trial division, then Pollard's rho.
fn prime_factor(number: u32) -> u32 {
    if let Some(small) = (2..64).find(|&divisor| number.is_multiple_of(divisor)) {
        return small;
    }
    if is_prime(number) {
        return number;
    }
    let (modulus, mut shift) = (u64::from(number), 0);
    loop {
        shift += 1;
        let step = |x: u64| (x * x + shift) % modulus;
        let (mut slow, mut fast, mut common) = (2, 2, 1);
        while common == 1 {
            (slow, fast) = (step(slow), step(step(fast)));
            common = gcd(slow.abs_diff(fast) as u32, number);
        }
        if common != number {
            return prime_factor(common);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_are_prime_and_multiply_back() {
        let by_trial = |n: u32| n > 1 && (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
        let squares = [67 * 67, 46_337 * 46_337, 1289 * 1289 * 1289, 46_327 * 46_337];
        for number in (1..5000).chain((1 << 31) - 300..1 << 31).chain(squares) {
            assert_eq!(is_prime(number), by_trial(number), "{number}");
            let powers = prime_powers(number);
            assert_eq!(powers.iter().map(|&(_, power)| power).product::<u32>(), number);
            for (prime, power) in powers {
                assert!(by_trial(prime) && prime.pow(power.ilog(prime)) == power, "{number}");
            }
        }
    }
}
