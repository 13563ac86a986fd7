//! The function with which an engine sends each event.

use super::names;
use super::unit::Unit;
use crate::model::Signature;

impl Unit<'_> {
    fn send_head(&self, event: &Signature) -> Option<(String, String)> {
        let record = names::ty(self.model, event.event?);
        Some((format!("bool {record}_send(tb_host *host, {record} *event)"), record))
    }

    /// It does nothing for what is no event.
    pub fn declare_send(&mut self, event: &Signature) {
        if let Some((head, _)) = self.send_head(event) {
            self.code
                .line("/** Lets the mods change the event. Returns false if one has cancelled it.");
            self.code.line(
                " * The strings and lists that they put in last until the next event is sent. */",
            );
            self.code.line(head + ";");
        }
    }

    /// `info` is the name of its `tb_signature`.
    pub fn define_send(&mut self, event: &Signature, info: &str) {
        if let Some((head, record)) = self.send_head(event) {
            self.code.open(head + " {");
            self.code.line(format!("return tb_host_send(host, &{info}, &{record}_type_, event);"));
            self.code.close("}");
        }
    }

    /// The `tb_param` of what a mod answers to a hook, a callback or an event.
    pub fn answer(&self, signature: &Signature) -> Option<String> {
        let changes =
            signature.event.map(|id| format!("&{}_changes_type_", names::ty(self.model, id)));
        let described = changes.or(signature.result.as_ref().map(|ty| self.described(ty)))?;
        Some(format!("{{{described}, TB_PASS_ENCODED, 0, 0}}"))
    }
}
