//! From an instruction to those that use it.

use irglot_ir::ValueId;

use crate::Module;

/// All users, grouped by what they use.
pub(crate) struct Users {
    /// Where each instruction's users start in `users`, and one more entry for the end.
    starts: Vec<u32>,
    users: Vec<ValueId>,
}

impl Users {
    pub fn of(module: &Module) -> Self {
        let mut starts = vec![0u32; module.instructions.len() + 1];
        for operand in &module.operands {
            starts[operand.index() + 1] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut free = starts.clone();
        let mut users = vec![ValueId::from_index(0); module.operands.len()];
        for user in module.instructions() {
            for operand in user.operand_ids() {
                users[free[operand.index()] as usize] = user.id();
                free[operand.index()] += 1;
            }
        }
        Self { starts, users }
    }

    pub fn get(&self, id: ValueId) -> &[ValueId] {
        &self.users[self.starts[id.index()] as usize..self.starts[id.index() + 1] as usize]
    }
}
