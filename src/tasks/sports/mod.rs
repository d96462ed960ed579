//! sports: satisfy as many linear congruences as possible.

use super::{Input, Problem, Task};
use crate::Fault;
use crate::search::Goal;

pub(crate) struct Sports;

impl Task for Sports {
    fn name(&self) -> &'static str {
        "sports"
    }

    fn goal(&self) -> Goal {
        Goal::Max
    }

    fn read(&self, _input: &Input) -> Result<Box<dyn Problem>, Fault> {
        Err(Fault::new("sports inputs cannot be read yet"))
    }
}
