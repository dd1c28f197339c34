//! Where the sparse algorithm starts each row and column.

use crate::variants::common::lanes::Element;

/// The last losing state, within the band, of a row or a column.
#[derive(Clone, Copy)]
pub struct Head<E> {
    /// Its `r - l`.
    pub span: usize,
    pub element: E,
}

/// The band of states with `r - l < width`, which the sparse passes leave out.
pub trait Heads<E> {
    fn width(&self) -> usize;

    fn of_row(&self, l: usize) -> Head<E>;

    /// Of column `l + width - 1`.
    fn of_column(&self, l: usize) -> Head<E>;

    /// The least element of row `l` in the band, among states of at least this span.
    fn least_in_row(&self, l: usize, span: usize) -> E;

    /// The same for column `l + width - 1`.
    fn least_in_column(&self, l: usize, span: usize) -> E;
}

/// Single elements, which lose, and so lie in no losing state's window.
pub struct Singles<'a, E>(pub &'a [E]);

impl<E: Element> Heads<E> for Singles<'_, E> {
    fn width(&self) -> usize {
        1
    }

    fn of_row(&self, l: usize) -> Head<E> {
        Head { span: 0, element: self.0[l] }
    }

    fn of_column(&self, l: usize) -> Head<E> {
        self.of_row(l)
    }

    fn least_in_row(&self, _l: usize, _span: usize) -> E {
        E::HIGHEST
    }

    fn least_in_column(&self, _l: usize, _span: usize) -> E {
        E::HIGHEST
    }
}
