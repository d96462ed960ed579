//! A case's earlier best answers, for the day when its checker turns out to have been lax.
//!
//! They lie in `.ansmith/earlier/CASE/`, each named by its fingerprint, beside an index. Each is
//! graded before any use, so none is synced.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{AtomicFile, BestAnswer, Score, State, StateFile, state};
use crate::Fault;
use crate::search::Goal;

/// The limits for one case. The best of each solver version is kept beside them.
const MOST_ANSWERS: usize = 50;
const MOST_BYTES: u64 = 32 << 20;

/// How much more an answer that a command ended with is worth than one met in mid-search.
const FINAL_WEIGHT: f64 = 16.;

pub(crate) struct EarlierAnswers {
    folder: PathBuf,
    index: StateFile<Index>,
    goal: Goal,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Index {
    /// Oldest first.
    answers: Vec<EarlierAnswer>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct EarlierAnswer {
    /// Its maker, the score that it was kept for, and the rules under which it was last graded.
    #[serde(flatten)]
    pub note: BestAnswer,
    /// Whether it still had that score then.
    score_holds: bool,
    number: u32,
    bytes: u64,
    /// A command ended with it, so the checker may have changed since.
    was_final: bool,
    best_of_version: bool,
}

impl EarlierAnswer {
    pub fn new(note: BestAnswer, answer: &[u8], was_final: bool) -> Self {
        let (bytes, best_of_version) = (answer.len() as u64, note.solver.is_some());
        Self { note, score_holds: true, number: 0, bytes, was_final, best_of_version }
    }

    fn is(&self, other: &Self) -> bool {
        self.note.answer == other.note.answer && self.has_maker_of(other)
    }

    fn has_maker_of(&self, other: &Self) -> bool {
        (&self.note.solver, &self.note.version) == (&other.note.solver, &other.note.version)
    }

    /// Whether the two scores can be compared, and are of one solver version.
    fn is_rival_of(&self, other: &Self) -> bool {
        self.score_holds && self.has_maker_of(other) && self.note.input == other.note.input
    }

    fn beats(&self, other: &Self, goal: Goal) -> bool {
        let scores = self.note.score.as_ref().zip(other.note.score.as_ref());
        scores.is_some_and(|(own, other)| own.beats(other, goal))
    }
}

impl State for Index {
    const FORMAT: u64 = 1;
    const SYNCED: bool = false;

    fn is_sane(&self) -> bool {
        self.answers.iter().all(|one| is_fingerprint(&one.note.answer) && one.bytes < 1 << 40)
            && self.answers.is_sorted_by(|a, b| a.number < b.number)
    }
}

fn is_fingerprint(name: &str) -> bool {
    name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl EarlierAnswers {
    /// Those of the case called `case`, whose answer is in the folder `outputs`.
    pub fn open(outputs: &Path, case: &str, goal: Goal) -> Self {
        let name = format!("earlier/{case}");
        let index = StateFile::open(outputs, &format!("{name}/index.json"), &drop);
        Self { folder: state::path(outputs, &name), index, goal }
    }

    /// Every file, with what is known of it, by its score from the best. A power cut may have
    /// spoilt the index, and those that it lacks come first.
    pub fn best_first(&self) -> Vec<(PathBuf, BestAnswer)> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut notes = Vec::from_iter(names.filter(|name| is_fingerprint(name)).map(|answer| {
            let known = self.index.state.answers.iter().find(|one| one.note.answer == answer);
            known.map_or(BestAnswer { answer, ..BestAnswer::default() }, |one| one.note.clone())
        }));
        notes.sort_by_cached_key(|note| {
            let value = note.score.as_ref().and_then(Score::number);
            let from_best = value.map(|v| if self.goal == Goal::Max { -&v.0 } else { v.0.clone() });
            (from_best, note.answer.clone())
        });
        notes.into_iter().map(|note| (self.folder.join(&note.answer), note)).collect()
    }

    /// Whether `new` is not kept yet, and is better than all that is of its solver version.
    pub fn lacks(&self, new: &EarlierAnswer) -> bool {
        let index = &self.index.state;
        !index.answers.iter().any(|old| old.is(new)) && index.is_best_of_version(new, self.goal)
    }

    /// Adds answers, oldest first, and drops what is then past the limits.
    pub fn add(&mut self, new: &[(EarlierAnswer, &[u8])]) -> Result<(), Fault> {
        let (folder, goal, mut written) = (&self.folder, self.goal, Ok(()));
        // The files change while the index is held, so that two runs agree on them.
        self.index.update(|index| {
            new.iter().for_each(|(one, _)| index.add(one.clone(), goal));
            let dropped = Vec::from_iter(std::iter::from_fn(|| index.drop_one()));
            let has = |name: &String| index.answers.iter().any(|one| one.note.answer == *name);
            for name in dropped.iter().filter(|name| !has(name)) {
                _ = fs::remove_file(folder.join(name));
            }
            let mut kept = new.iter().filter(|(one, _)| has(&one.note.answer));
            written = kept.try_for_each(|(one, answer)| {
                AtomicFile::claim(&folder.join(&one.note.answer))?.unsynced().replace(answer)
            });
        })?;
        written
    }

    /// Notes what some answers, by their fingerprints, score under `rules`. None is a rejection.
    pub fn regraded(&mut self, rules: &str, new: &[(String, Option<Score>)]) -> Result<(), Fault> {
        if new.is_empty() {
            return Ok(());
        }
        self.index.update(|index| {
            for (answer, score) in new {
                for one in index.answers.iter_mut().filter(|one| one.note.answer == *answer) {
                    (one.score_holds, one.note.input) = (*score == one.note.score, rules.into());
                }
            }
        })
    }
}

impl Index {
    fn is_best_of_version(&self, new: &EarlierAnswer, goal: Goal) -> bool {
        self.answers.iter().filter(|old| old.is_rival_of(new)).all(|old| new.beats(old, goal))
    }

    fn add(&mut self, mut new: EarlierAnswer, goal: Goal) {
        new.number = self.answers.last().map_or(0, |last| last.number.wrapping_add(1));
        self.answers.retain(|old| !old.is(&new));
        new.best_of_version &= self.is_best_of_version(&new, goal);
        for old in self.answers.iter_mut().filter(|old| old.is_rival_of(&new)) {
            old.best_of_version &= !new.best_of_version;
        }
        self.answers.push(new);
    }

    /// If the limits are passed, drops the answer that leaves the least gap for its age, and gives
    /// its fingerprint. So recent answers stay close together, and old ones thin out.
    fn drop_one(&mut self) -> Option<String> {
        let answers = &self.answers;
        let loose = Vec::from_iter((0..answers.len()).filter(|&at| !answers[at].best_of_version));
        let bytes = loose.iter().map(|&at| answers[at].bytes).sum::<u64>();
        if loose.len() <= MOST_ANSWERS && bytes <= MOST_BYTES {
            return None;
        }
        let number = |at: usize| answers.get(at).map(|one| f64::from(one.number));
        let worth = |at: usize| {
            let gap = number(at + 1)? - number(at.checked_sub(1)?)?;
            let age = number(answers.len() - 1)? - number(at)?;
            Some(gap / age.sqrt() * if answers[at].was_final { FINAL_WEIGHT } else { 1. })
        };
        let worth = |at: usize| match answers[at].bytes {
            ..=MOST_BYTES => worth(at).unwrap_or(f64::INFINITY),
            _ => 0.,
        };
        let least = loose.into_iter().min_by(|&a, &b| worth(a).total_cmp(&worth(b)))?;
        Some(self.answers.remove(least).note.answer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Value;

    /// Adds an answer of `size` bytes that begins with its score.
    fn add(earlier: &mut EarlierAnswers, version: &str, score: i64, size: usize, was_final: bool) {
        let mut answer = score.to_string().into_bytes();
        answer.resize(size, b' ');
        let note = BestAnswer {
            score: Some(Score::Number(Value::whole(score))),
            solver: Some("main".into()),
            version: Some(version.into()),
            ..BestAnswer::new(&answer, None)
        };
        earlier.add(&[(EarlierAnswer::new(note, &answer, was_final), &answer)]).unwrap();
    }

    fn scores(earlier: &EarlierAnswers) -> Vec<i64> {
        let read = |(path, _)| fs::read_to_string::<PathBuf>(path).unwrap().trim().parse().unwrap();
        earlier.best_first().into_iter().map(read).collect()
    }

    #[test]
    fn old_answers_thin_out_but_final_ones_and_the_best_of_each_version_stay() {
        let folder = tempfile::tempdir().unwrap();
        let mut earlier = EarlierAnswers::open(folder.path(), "a", Goal::Max);
        for score in 1..=600 {
            let version = if score <= 140 { (score + 1) / 2 } else { 0 };
            add(&mut earlier, &version.to_string(), score, 8, score == 217);
        }
        let kept = scores(&earlier);
        assert_eq!((kept.len(), &kept[..2]), (MOST_ANSWERS + 71, &[600, 599][..]));
        assert!((1..=70).all(|version| kept.contains(&(2 * version))) && kept.contains(&217));
        assert!(kept.windows(2).all(|pair| (1..=30).contains(&(pair[0] - pair[1]))), "{kept:?}");
    }

    #[test]
    fn large_answers_stay_within_the_limit_on_bytes() {
        let folder = tempfile::tempdir().unwrap();
        let mut earlier = EarlierAnswers::open(folder.path(), "a", Goal::Min);
        (1..=5).rev().for_each(|score| add(&mut earlier, "v", score, 12 << 20, false));
        let kept = scores(&earlier);
        assert_eq!((kept.len(), kept[0], kept[2]), (3, 1, 5));
    }
}
