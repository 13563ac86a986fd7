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
impl FirstEvents for Desk {
    fn selling(&mut self, sale: &mut SellingEvent) -> Result<()> {
        info!("{sale:?}");
        sale.seen.insert("Rust".into(), 1.into());
        Ok(())
    }
}

#[export]
impl Mod for Desk {
    fn server_tick(&mut self, _: f32) -> Result<()> {
        let due = Some(1 - time::tick() as u8);
        let note = Note {
            text: "é".into(),
            at: Vec3::X,
            marks: vec![u16::MAX],
            due,
            fees: [("a".into(), Payment::Either(vec![Payment::Free, Payment::Coins(3)]))].into(),
        };
        info!("{:?}", self.fourth_desk_pass(note, 0));
        info!("{:?}", third_stamps::receive());
        Ok(())
    }
}
