//! One node of the graph, and its bytes. An interpreter's build takes its constants from here.

macro_rules! numbered {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $case:ident $(= $value:literal)?,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$doc])* $case $(= $value)?,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$case),*];
        }
    };
}

numbered! {
    /// What a node is. Those up to `Handler` are types.
    Kind {
        Bool,
        /// Its number is its size.
        Unsigned,
        /// The same.
        Signed,
        F32,
        F64,
        Text,
        Bytes,
        /// Its part is its item.
        List,
        /// The same, and its number is its length.
        Array,
        /// A channel's items. Its part is the item, and its number that one's size.
        Slice,
        /// Its part is its value.
        Option,
        /// Its parts are its key and its value.
        Map,
        /// Each part's number is the padding after it. Its own number is its size, if it is flat.
        Record,
        /// Each part's number is its tag.
        Variant,
        /// Each part's number is its value.
        Enum,
        /// The same, and its number is its size.
        Flags,
        /// Its first part is the top of its line, and has its own full name as its bytes. The rest go by
        /// their names: `methods`, `id` and `with_id`. Its members are its functions.
        Class,
        /// The same, with `release`.
        Resource,
        /// An object of any class.
        AnyObject,
        /// Its part is `AnyObject`.
        Any,
        Vec2,
        Vec3,
        Quat,
        Mat4,
        /// A callback or a hook. Its parts are its parameters, and then its result. A part that is
        /// passed in a slot has that one's place as its number. Its own number is 0, or one more than
        /// the place of the slot with the size of what is held.
        Handler,
        /// Its parts are as a handler's, and their numbers are sizes. Its own number is its import.
        Function,
        /// Methods of one name. Each part's number is the function that tests for its class.
        Choice,
        /// Its part has its value.
        Constant,
        Module,
        /// A module, whose part is its item.
        Channel,
        /// One mod's scripts. Its name is the main file, its parts are its hooks, and its members its files.
        Program,
        /// Its part has what it is compiled to, or with `Failed` the reason why it is not.
        File,
    }
}

numbered! {
    /// How a parameter or a result is passed.
    Way { Encoded, Slot, Flat, Text, Items, Lent, Callback, }
}

numbered! {
    /// Of a node or of a part.
    Flag {
        Infallible = 1,
        Scoped = 2,
        /// The function only tests its receiver's class.
        Cast = 4,
        /// The last part is a result.
        Returns = 8,
        Event = 16,
        Mutable = 32,
        /// The parameter has a default, which is its bytes. The hook need not be there.
        Optional = 64,
        Failed = 128,
        /// The program is to report which function runs.
        Profiled = 256,
        /// The program's packs have scripts for objects.
        Serves = 512,
    }
}

impl Flag {
    pub fn all<const N: usize>(flags: [(Self, bool); N]) -> u32 {
        flags.into_iter().filter(|it| it.1).fold(0, |all, it| all | it.0 as u32)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: Kind,
    pub flags: u32,
    pub number: u32,
    pub name: String,
    pub parts: Vec<Part>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Part {
    pub name: String,
    pub node: u32,
    pub way: Way,
    pub flags: u32,
    pub number: u64,
    pub bytes: Vec<u8>,
}

impl Part {
    pub fn new(name: &str, node: u32) -> Self {
        Self { name: name.into(), node, way: Way::Encoded, flags: 0, number: 0, bytes: Vec::new() }
    }
}

impl Node {
    pub fn new(kind: Kind, name: &str) -> Self {
        Self { kind, flags: 0, number: 0, name: name.into(), parts: Vec::new() }
    }

    pub fn with(self, parts: impl IntoIterator<Item = Part>) -> Self {
        Self { parts: parts.into_iter().collect(), ..self }
    }

    /// Each number is a little-endian `u32`, and a text or bytes have their length before them.
    pub fn encoding(&self) -> Vec<u8> {
        let mut out = Vec::new();
        let mut put = |numbers: &[u32], bytes: &[u8]| {
            let length = [bytes.len() as u32];
            out.extend(numbers.iter().chain(&length).flat_map(|it| it.to_le_bytes()));
            out.extend_from_slice(bytes);
        };
        let count = self.parts.len() as u32;
        put(&[count, self.kind as u32, self.flags, self.number], self.name.as_bytes());
        for Part { name, node, way, flags, number, bytes } in &self.parts {
            let [low, high] = [*number as u32, (number >> 32) as u32];
            put(&[*node, *way as u32, *flags, low, high], name.as_bytes());
            put(&[], bytes);
        }
        out
    }
}
