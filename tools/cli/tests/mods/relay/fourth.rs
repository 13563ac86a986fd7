use towbar::prelude::*;

#[derive(Default)]
struct Desk;

#[export]
impl FourthServices for Desk {
    fn fourth_desk_pass(&mut self, note: Note, hops: u8) -> Result<Note> {
        third_desk::pass(&note, hops + 1)
    }
}

#[export]
impl Mod for Desk {
    fn server_tick(&mut self, _: f32) -> Result<()> {
        let due = Some(1 - time::tick() as u8);
        let note = Note { text: "é".into(), at: Vec3::X, marks: vec![u16::MAX], due };
        info!("{:?}", self.fourth_desk_pass(note, 0));
        info!("{:?}", third_stamps::receive());
        Ok(())
    }
}
