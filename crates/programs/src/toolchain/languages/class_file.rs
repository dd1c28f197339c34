//! As much of a Java class file as shows its methods. The layout is in chapter 4 of the Java Virtual
//! Machine Specification.

const PUBLIC_STATIC: usize = 0x0001 | 0x0008;

/// Whether the class declares `public static void main(String[])`. Calling one does not count.
pub fn has_main(class_file: &[u8]) -> bool {
    let is_main = |method: &Member<'_>| {
        method.access & PUBLIC_STATIC == PUBLIC_STATIC
            && method.name == b"main"
            && method.descriptor == b"([Ljava/lang/String;)V"
    };
    Reader(class_file).methods().is_some_and(|methods| methods.iter().any(is_main))
}

/// A field or a method.
struct Member<'a> {
    access: usize,
    name: &'a [u8],
    descriptor: &'a [u8],
}

/// The bytes that are left. Each method gives None if they are no class file.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn methods(mut self) -> Option<Vec<Member<'a>>> {
        let _magic_and_version = self.take(8)?;
        let texts = self.constant_pool()?;
        let _access_class_and_superclass = self.take(6)?;
        let interfaces = self.number(2)?;
        self.take(2 * interfaces)?;
        let _fields = self.members(&texts)?;
        self.members(&texts)
    }

    /// The text of each constant, by its index. It is empty for those that are no texts.
    fn constant_pool(&mut self) -> Option<Vec<&'a [u8]>> {
        let count = self.number(2)?;
        // Indices start at 1.
        let mut texts = vec![&[][..]];
        while texts.len() < count {
            let tag = self.number(1)?;
            let length = match tag {
                1 => self.number(2)?,
                7 | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                3 | 4 | 9..=12 | 17 | 18 => 4,
                5 | 6 => 8,
                _ => return None,
            };
            let content = self.take(length)?;
            match tag {
                1 => texts.push(content),
                // A long or a double takes two indices.
                5 | 6 => texts.extend([&[][..]; 2]),
                _ => texts.push(&[]),
            }
        }
        Some(texts)
    }

    fn members(&mut self, texts: &[&'a [u8]]) -> Option<Vec<Member<'a>>> {
        let mut members = Vec::new();
        for _ in 0..self.number(2)? {
            let access = self.number(2)?;
            let name = texts.get(self.number(2)?)?;
            let descriptor = texts.get(self.number(2)?)?;
            members.push(Member { access, name, descriptor });
            for _ in 0..self.number(2)? {
                let _attribute_name = self.take(2)?;
                let length = self.number(4)?;
                self.take(length)?;
            }
        }
        Some(members)
    }

    /// Big-endian.
    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn take(&mut self, bytes: usize) -> Option<&'a [u8]> {
        self.0.split_off(..bytes)
    }
}
