//! Parses lines and blocks, and keeps track of which names are known.

use super::endings::{self, Ending};
use super::parse_item::first_label;
use super::tokens::{self, Cursor, Line};
use super::{
    Bounds, Expr, Field, FieldId, Graph, GraphRules, Kind, Layout, Mistake, Place, Repeat, Role, Span,
    Statement,
};

const MOST_FIELDS: usize = 200;
const MOST_LINES: usize = 200;

#[derive(Default)]
pub struct Parser<'a> {
    /// All of the format. A field that is not written is made only if some line names it.
    lines: &'a [Line<'a>],
    /// What `index` stands for here.
    pub index: Option<FieldId>,
    pub fields: Vec<Field>,
    pub spans: Vec<Span>,
    /// The head of the list of known names, which `Field::previous` continues.
    latest: Option<FieldId>,
}

pub fn layout(text: &str) -> Result<Layout, Mistake> {
    let lines = tokens::lines(text)?;
    if lines.is_empty() {
        return Err(Place::START.mistake("expected a line such as `n: 1..100`, but the format is empty"));
    }
    if let Some(line) = lines.get(MOST_LINES) {
        return Err(Cursor::new(line).place().mistake(format!("a format may have {MOST_LINES} lines")));
    }
    let mut parser = Parser { lines: &lines, ..Parser::default() };
    let mut statements = parser.block(&lines)?;
    endings::derive(&mut statements, &mut parser.fields, true)?;
    let mut has_distinct_rounds = false;
    super::each_statement(&statements, &mut |statement| {
        has_distinct_rounds |= matches!(statement, Statement::Repeat(Repeat { distinct: true, .. }));
    });
    let has_conditions = has_distinct_rounds
        || parser.fields.iter().any(|field| {
            let is_erratic = field.bounds.low.is_erratic() || field.bounds.high.is_erratic();
            is_erratic || !field.conditions.is_empty() || matches!(field.kind, Kind::Index | Kind::Total(_))
        });
    Ok(Layout { fields: parser.fields, statements, has_conditions, has_distinct_rounds })
}

/// Each of the outermost lines, with those indented under it.
fn outline<'a>(mut lines: &'a [Line<'a>]) -> Result<Vec<(Cursor<'a>, &'a [Line<'a>])>, Mistake> {
    let (mut outline, indent) = (Vec::new(), lines.first().map_or(0, |line| line.indent));
    while let Some((head, rest)) = lines.split_first() {
        if head.indent != indent {
            return Err(Cursor::new(head).place().mistake("expected the indent of an earlier line"));
        }
        let (body, after) = rest.split_at(rest.iter().take_while(|line| line.indent > indent).count());
        outline.push((Cursor::new(head), body));
        lines = after;
    }
    Ok(outline)
}

fn expect_body(at: &mut Cursor<'_>, body: &[Line<'_>]) -> Result<(), Mistake> {
    at.expect(":")?;
    at.expect_end("")?;
    if body.is_empty() { Err(at.place().mistake("expected indented lines below this one")) } else { Ok(()) }
}

fn expect_no_body(body: &[Line<'_>]) -> Result<(), Mistake> {
    let Some(line) = body.first() else { return Ok(()) };
    Err(Cursor::new(line).place().mistake("expected no indent, which follows only `repeat` and `one of`"))
}

impl Parser<'_> {
    /// Whether these tokens come one after another anywhere in the format.
    pub fn mentions(&self, tokens: &[&str]) -> bool {
        self.times_mentioned(tokens) > 0
    }

    pub fn times_mentioned(&self, tokens: &[&str]) -> usize {
        self.lines.iter().map(|line| Cursor::new(line).count_ahead(tokens)).sum()
    }

    /// Makes `index` count up to `count`, if it is used as no field's name.
    pub fn declare_index(
        &mut self,
        count: &Expr,
        place: Place,
        always: bool,
    ) -> Result<Option<FieldId>, Mistake> {
        let is_named =
            self.mentions(&["index"]) && ![":", "["].iter().any(|sign| self.mentions(&["index", sign]));
        let bounds = Bounds { low: 1.into(), high: count.clone() };
        self.index =
            (always || is_named).then(|| self.declare("index", place, Kind::Index, bounds)).transpose()?;
        Ok(self.index)
    }

    pub fn find(&self, name: &str) -> Option<FieldId> {
        std::iter::successors(self.latest, |&id| self.fields[id].previous).find(|&id| {
            self.fields[id].name == name
                && matches!(self.fields[id].kind, Kind::Number | Kind::List(_) | Kind::Total(_))
        })
    }

    pub fn declare(
        &mut self,
        name: &str,
        place: Place,
        kind: Kind,
        bounds: Bounds,
    ) -> Result<FieldId, Mistake> {
        let id = self.fields.len();
        if id == MOST_FIELDS {
            return Err(place.mistake(format!("a format may have {MOST_FIELDS} items")));
        }
        let span = bounds.span(&self.spans);
        self.spans.push(span);
        self.fields.push(Field {
            name: name.to_owned(),
            place,
            kind,
            usable: bounds.clone(),
            bounds,
            digits: 0,
            conditions: Vec::new(),
            span,
            needs: Vec::new(),
            terms: Vec::new(),
            role: Role::Single,
            previous: self.latest.replace(id),
        });
        Ok(id)
    }

    /// Names that `parse` declares are forgotten after it.
    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.latest, self.index);
        let parsed = parse(self);
        (self.latest, self.index) = outer;
        parsed
    }

    fn block(&mut self, lines: &[Line<'_>]) -> Result<Vec<Statement>, Mistake> {
        outline(lines)?.into_iter().map(|(at, body)| self.statement(at, body)).collect()
    }

    fn statement(&mut self, mut at: Cursor<'_>, body: &[Line<'_>]) -> Result<Statement, Mistake> {
        let place = at.place();
        if at.take_keyword("repeat") {
            return self.scoped(|parser| parser.repeat(place, at, body)).map(Statement::Repeat);
        }
        if at.take_keyword("one") {
            return self.one_of(place, at, body);
        }
        let tree = at.take_keyword("tree");
        let statement = if tree || at.take_keyword("graph") {
            self.scoped(|parser| parser.edges(place, at, tree))?
        } else {
            Statement::Line(self.items(&mut at)?)
        };
        expect_no_body(body)?;
        Ok(statement)
    }

    fn repeat(&mut self, place: Place, mut at: Cursor<'_>, body: &[Line<'_>]) -> Result<Repeat, Mistake> {
        let (mut count, mut ending) = (self.bound(&mut at)?, None);
        if at.take("..") {
            let bounds = Bounds { low: count, high: self.bound(&mut at)? };
            let id = self.declare(&self.name_of_count(), place, Kind::Count, bounds)?;
            (count, ending) = (Expr::Field(id), Some(Ending { count: id, words: Vec::new() }));
        }
        let (mut sums, mut terms) = (Vec::new(), Vec::new());
        let mut distinct = at.take("distinct");
        while at.take(",") {
            let place = at.place();
            if at.take("distinct") {
                distinct = true;
                continue;
            }
            at.expect("sum")?;
            // The term names fields of the body, so it is parsed after the body.
            terms.push(at);
            let mut term = String::new();
            while !matches!(at.peek(0), "<=" | ":" | "") {
                term += at.advance();
            }
            at.expect("<=")?;
            let bounds = Bounds { low: 0.into(), high: self.bound(&mut at)? };
            sums.push(self.declare(&format!("the sum of {term}"), place, Kind::Room, bounds)?);
        }
        expect_body(&mut at, body)?;
        let index = self.declare_index(&count, place, false)?;
        let first = self.fields.len();
        let body = self.block(body)?;
        if let Some(graph) =
            self.fields[first..].iter().find(|field| distinct && matches!(field.kind, Kind::Edges { .. }))
        {
            return Err(graph.place.mistake("expected no tree or graph in rounds that are distinct"));
        }
        for (&sum, term) in sums.iter().zip(terms) {
            self.add_terms(sum, term, first)?;
        }
        Ok(Repeat { place, count, ending, distinct, index, body, sums, shares: Vec::new() })
    }

    /// What a recipe calls the free count of the next repeat.
    fn name_of_count(&self) -> String {
        match self.fields.iter().filter(|field| matches!(field.kind, Kind::Count)).count() {
            0 => "rounds".to_owned(),
            earlier => format!("rounds{}", earlier + 1),
        }
    }

    /// Gives the term to each field from `first` on that completes it. There are several if the
    /// lines of a `one of` use the same name.
    fn add_terms(&mut self, sum: FieldId, start: Cursor<'_>, first: FieldId) -> Result<(), Mistake> {
        let mut outcome = Err(start.place().mistake("expected a name from the indented lines"));
        for id in first..self.fields.len() {
            let mut at = start;
            self.latest = Some(id);
            let term = self.bound(&mut at).and_then(|term| at.expect("<=").map(|()| term));
            match term.map(|term| (term.fields().into_iter().max(), term)) {
                Ok((Some(last), term)) if last >= first => {
                    if term.extremes(&self.spans).0 < 0 {
                        return Err(start.place().mistake("expected a term that cannot be negative"));
                    }
                    if self.fields[last].terms.iter().all(|(known, _)| *known != sum) {
                        self.fields[last].terms.push((sum, term));
                    }
                    outcome = Ok(());
                }
                Err(mistake) if outcome.is_err() => outcome = Err(mistake),
                _ => {}
            }
        }
        outcome
    }

    fn one_of(&mut self, place: Place, mut at: Cursor<'_>, body: &[Line<'_>]) -> Result<Statement, Mistake> {
        at.expect("of")?;
        expect_body(&mut at, body)?;
        let bounds = Bounds { low: 1.into(), high: (body.len() as i64).into() };
        let choice = self.declare("choice", place, Kind::Choice, bounds)?;
        let lines = outline(body)?.into_iter().map(|(mut at, body)| {
            let mut ahead = at;
            if ["repeat", "one", "tree", "graph"].iter().any(|keyword| ahead.take_keyword(keyword)) {
                return Err(at.expected("a single line of items, as `one of` takes"));
            }
            expect_no_body(body)?;
            self.scoped(|parser| parser.items(&mut at))
        });
        Ok(Statement::OneOf { choice, lines: lines.collect::<Result<_, _>>()? })
    }

    fn edges(&mut self, place: Place, mut at: Cursor<'_>, tree: bool) -> Result<Statement, Mistake> {
        let vertices = self.bound(&mut at)?;
        let edges = if tree { vertices.clone().plus(-1) } else { self.bound(&mut at)? };
        let mut rules = GraphRules { connected: tree, acyclic: tree, ..GraphRules::default() };
        let mut first_vertex = 1;
        loop {
            let flags = [
                ("simple", &mut rules.simple),
                ("connected", &mut rules.connected),
                ("directed", &mut rules.directed),
                ("acyclic", &mut rules.acyclic),
                ("loopless", &mut rules.loopless),
                ("rooted", &mut rules.rooted),
            ];
            if let Some((_, flag)) = flags.into_iter().find(|(word, _)| !tree && at.take_modifier(word)) {
                *flag = true;
            } else if let Some(first) = first_label(&mut at)? {
                first_vertex = first;
            } else {
                break;
            }
        }
        rules.connected |= rules.rooted;
        let index = self.declare_index(&edges, place, false)?;
        let bounds = Bounds { low: 0.into(), high: vertices.clone().plus(-1) };
        let field = self.declare(if tree { "tree" } else { "graph" }, place, Kind::Edges { tree }, bounds)?;
        let rest = if at.take(",") { self.items(&mut at)? } else { Vec::new() };
        let flags =
            if tree { "" } else { "`simple`, `connected`, `directed`, `acyclic`, `loopless`, `rooted`, " };
        at.expect_end(&format!("{flags}`from 0`, a comma or "))?;
        Ok(Statement::Edges { field, graph: Graph { vertices, edges, first_vertex, index, rules }, rest })
    }
}
