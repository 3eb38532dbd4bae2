(** The verified checker: the function that is extracted. It need not be read to be believed, since
    Soundness.v proves it right. It computes the interval of finite/Ball.v, as verify/reference does.

    The plan shows that there is an optimum. The ball is that of the near matrix, and holds the optimum
    for that matrix's own sums, so it is widened by the bound of finite/Drift.v.

    It reads each row once, in order, so a driver can stream a matrix that it could not store. *)
From Coq Require Import ZArith QArith.
From mathcomp Require Import ssreflect ssrfun ssrbool seq path.
From DSVerify Require Import Input Roots Totals.
Local Open Scope Z_scope.

Inductive outcome :=
| Interval (low high : Q)
| BadRow (i : nat)      (* its evidence is infeasible, or its list is out of order or omits an active pair *)
| BadColumn (j : nat)   (* the plan misses its sum *)
| Malformed.            (* the problem is empty, or a unit is not positive or does not divide another *)

Definition sum_of {T} (term : T -> Z) (items : seq T) := foldl (fun sum item => sum + term item) 0 items.

(** How many numbers at the head of a list are below the limit. *)
Fixpoint leading (limit : Z) (numbers : seq Z) :=
  if numbers is first :: later then if first <? limit then 1 + leading limit later else 0 else 0.

Definition precedes (i j : nat) := if Nat.compare i j is Lt then true else false.

(** * Fractions *)

Definition whole (q : Q) := Qnum q / Zpos (Qden q).
Definition is_whole (q : Q) := Qeq_bool (inject_Z (whole q)) q.
Definition is_positive (q : Q) := ~~ Qle_bool q 0.
Definition larger (p q : Q) := if Qle_bool p q then q else p.
Definition smaller (p q : Q) := if Qle_bool p q then p else q.

(** The root of p/q is the root of pq, over q. This encloses it to 128 bits. *)
Definition guard := (2 ^ 128)%positive.
Definition rounded_root (round : Z -> Z) (q : Q) :=
  let denominator := (Qden q * guard)%positive in
  Qmake (round (Qnum q * Zpos guard * Zpos denominator)) denominator.
Definition root_below := rounded_root floor_root.
Definition root_above := rounded_root ceiling_root.

(** * One pair

    On the scale of the optimum, each whole number below counts units of 1 / [scale]. *)

Definition scale x := (gamma x / dual_unit x)%Q.

(** The near matrix, which is the plan unless it is given apart. *)
Definition near_of x c := if near_unit x is Some _ then near_entry c else plan_entry c.
Definition unit_of_near x := if near_unit x is Some unit then unit else plan_unit x.

(** K - u - v, the near matrix, and the judged matrix. *)
Record point := Point { z_of : Z; b_of : Z; c_of : Z }.

Definition square (z : Z) := z * z.

(** Four times the squares of the ball's radius, of the distance from its centre, and of the norm. *)
Definition radius_term p := let w := Z.max (z_of p) 0 in square (b_of p - w) + 4 * b_of p * (w - z_of p).
Definition offset_term p := square (c_of p + c_of p - Z.max (z_of p) 0 - b_of p).
Definition norm_term p := square (c_of p + c_of p).

(** Most pairs add nothing to any of the three. *)
Definition matters p := [|| 0 <? z_of p, ~~ (b_of p =? 0) | ~~ (c_of p =? 0)].

(** What is computed once, for all rows. *)
Record constants := Constants {
  k_factor : Z; near_factor : Z; given_factor : Z; threshold : Q; rising_duals : seq Z
}.

Definition k_ratio x := (k_unit x / dual_unit x)%Q.
Definition near_ratio x := (unit_of_near x * scale x)%Q.
Definition answer_ratio x := (match judged x with OfDuals size | Given size => size end * scale x)%Q.

Definition constants_of x :=
  Constants (whole (k_ratio x)) (whole (near_ratio x)) (whole (answer_ratio x)) (answer_ratio x)
    (sort Z.leb (map (column_dual x) (iota 0 (width x)))).

Definition point_of x fixed i c :=
  let z := if k_entry c is Some k then k * k_factor fixed - row_dual x i - column_dual x (column c) else 0 in
  let w := Z.max z 0 in
  Point z (near_of x c * near_factor fixed)
    (if judged x is Given _ then given_entry c * given_factor fixed
     else if Qle_bool (inject_Z w) (threshold fixed) then 0 else w).

(** * One row *)

Definition sums_to x (units : Z) (required : Q) := Qeq_bool (inject_Z units * plan_unit x) required.

Definition may_carry (entry : cell -> Z) c := if k_entry c is Some _ then 0 <=? entry c else entry c =? 0.

(** How far a sum of the near matrix is from the plan's, which is right. It counts units of [miss_unit]. *)
Definition miss x (near plan : Z) :=
  Z.abs (near * Qnum (unit_of_near x) * Zpos (Qden (plan_unit x))
         - plan * Qnum (plan_unit x) * Zpos (Qden (unit_of_near x))).
Definition miss_unit x := Qmake 1 (Qden (unit_of_near x) * Qden (plan_unit x)).

(** An unlisted zero is active only if v_j < -u_i. So none is, if the row lists all such columns. *)
Definition lists_active_pairs x fixed i row :=
  let limit := - row_dual x i in
  leading limit (rising_duals fixed) <=? sum_of (fun c => if column_dual x (column c) <? limit then 1 else 0) row.

Definition is_good_row x fixed i row :=
  [&& sorted precedes (rcons (map column row) (width x)),
      all (may_carry plan_entry) row, isSome (near_unit x) ==> all (may_carry near_entry) row,
      sums_to x (sum_of plan_entry row) (row_sum x i)
    & unlisted_allowed x ==> lists_active_pairs x fixed i row].

Record tally := Tally {
  bad_row : option nat; radius_sum : Z; offset_sum : Z; norm_sum : Z; mass : Z; column_totals : totals;
  (* These two are kept only for a near matrix that is given apart. *)
  row_misses : Z; near_totals : totals
}.

Definition add_cell (entry : cell -> Z) tree c := if entry c =? 0 then tree else add_at (column c) (entry c) tree.

Definition add_row x fixed t i :=
  let row := cells x i in
  let points := filter matters (map (point_of x fixed i) row) in
  Tally (if bad_row t is Some earlier then Some earlier else if is_good_row x fixed i row then None else Some i)
    (radius_sum t + sum_of radius_term points) (offset_sum t + sum_of offset_term points)
    (norm_sum t + sum_of norm_term points) (mass t + sum_of plan_entry row)
    (foldl (add_cell plan_entry) (column_totals t) row)
    (if near_unit x is Some _ then row_misses t + miss x (sum_of near_entry row) (sum_of plan_entry row) else 0)
    (if near_unit x is Some _ then foldl (add_cell near_entry) (near_totals t) row else Leaf).

(** * The whole matrix *)

Definition empty_tally x :=
  let tree := fst (zeros (S (Nat.log2 (width x))) 0) in Tally None 0 0 0 0 tree 0 tree.

Definition tally_of x := foldl (add_row x (constants_of x)) (empty_tally x) (iota 0 (height x)).

Definition column_misses x t :=
  sum_of (fun j => miss x (total_at j (near_totals t)) (total_at j (column_totals t))) (iota 0 (width x)).

Local Open Scope Q_scope.

Definition unscaled x (sum : Z) := inject_Z sum / ((scale x + scale x) * (scale x + scale x)).

(** The optimum is no shorter than the constant matrix with the same total. *)
Definition least_norm x t :=
  let sum := inject_Z (mass t) * plan_unit x in
  root_below (sum * sum / (inject_Z (Z.of_nat (height x)) * inject_Z (Z.of_nat (width x)))).

(** The l1 distance of the near matrix's sums from the required ones. *)
Definition total_miss x t :=
  if near_unit x is Some _ then inject_Z (row_misses t + column_misses x t) * miss_unit x else 0.

(** The optimum for the near matrix's sums is within this distance of the true one. *)
Definition drift x t :=
  let shorter_side := smaller (inject_Z (Z.of_nat (height x))) (inject_Z (Z.of_nat (width x))) in
  let delta := total_miss x t in
  root_above ((1 + 1) * shorter_side * (delta * delta)) / (1 + 1).

Definition interval x t :=
  let radius := root_above (unscaled x (radius_sum t)) + drift x t in
  let near := root_below (unscaled x (offset_sum t)) in
  let error := root_above (unscaled x (offset_sum t)) + radius in
  let small := root_below (unscaled x (norm_sum t)) in
  let large := root_above (unscaled x (norm_sum t)) in
  let least := least_norm x t in
  let high := error / larger (small - error) least in
  (larger (near - radius) 0 / (large + error),
   if judged x is Given _ then high else smaller high (root_above (large / least * (large / least) + 1))).

Definition is_well_formed x t :=
  [&& [&& precedes 0 (height x), precedes 0 (width x) & is_positive (least_norm x t)],
      [&& is_positive (gamma x), is_positive (dual_unit x), is_positive (plan_unit x) & is_positive (unit_of_near x)],
      is_whole (k_ratio x), is_whole (near_ratio x)
    & if judged x is Given _ then is_whole (answer_ratio x) else true].

Definition bad_columns x t :=
  [seq j <- iota 0 (width x) | ~~ sums_to x (total_at j (column_totals t)) (column_sum x j)].

Definition check x :=
  let t := tally_of x in
  if bad_row t is Some i then BadRow i
  else if bad_columns x t is j :: _ then BadColumn j
  else if is_well_formed x t then let (low, high) := interval x t in Interval low high
  else Malformed.
