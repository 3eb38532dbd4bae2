//! Both checkers against planted optima, at the sizes where the fast checker's tiles, words and threads come into play.

mod bounds;
mod hostile;
mod planted;
mod repairs;
mod screens;
mod seeds;
