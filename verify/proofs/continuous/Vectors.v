(** Facts about inner products, and the reflection that swaps two points of a sphere. No theorem is here. *)
From DSVerify Require Export MeanCalculus Sphere.

Fixpoint add d : vector d -> vector d -> vector d :=
  if d is S n then fun x y : R * vector n => (x.1 + y.1, @add n x.2 y.2) else fun x _ => x.

Fixpoint origin d : vector d := if d is S n then (0, origin n) else tt.

Lemma dot_symmetric d (x y : vector d) : dot x y = dot y x.
Proof. by elim: d x y => //= n IH x y; rewrite IH; ring. Qed.

Lemma dot_add_l d (x y z : vector d) : dot (add x y) z = dot x z + dot y z.
Proof. by elim: d x y z => /= [|n IH] x y z; rewrite ?IH; ring. Qed.

Lemma dot_scale_l d c (x z : vector d) : dot (scale c x) z = c * dot x z.
Proof. by elim: d x z => /= [|n IH] x z; rewrite ?IH; ring. Qed.

Lemma dot_origin d (z : vector d) : dot (origin d) z = 0.
Proof. by elim: d z => /= [|n IH] z; rewrite ?IH; ring. Qed.

Lemma dot_add_r d (x y z : vector d) : dot z (add x y) = dot z x + dot z y.
Proof. by rewrite !(dot_symmetric z) dot_add_l. Qed.

Lemma dot_scale_r d c (x z : vector d) : dot z (scale c x) = c * dot z x.
Proof. by rewrite !(dot_symmetric z) dot_scale_l. Qed.

Ltac expand := rewrite ?(dot_add_l, dot_add_r, dot_scale_l, dot_scale_r, unit_length).

Lemma dot_ge0 d (x : vector d) : 0 <= dot x x.
Proof. by elim: d x => /= [_|n IH [a x] /=]; [lra|have := IH x; nra]. Qed.

(** The squared length of a x + b y + c z. *)
Lemma combination_ge0 d a b c (x y z : vector d) : 0 <= a ^ 2 * dot x x + b ^ 2 * dot y y + c ^ 2 * dot z z
  + 2 * (a * b * dot x y + a * c * dot x z + b * c * dot y z).
Proof.
have := dot_ge0 (add (scale a x) (add (scale b y) (scale c z))); expand.
by rewrite (dot_symmetric y x) (dot_symmetric z x) (dot_symmetric z y); lra.
Qed.

Lemma dot_bound d (y : vector d) (z : sphere d) : Rabs (dot y z) <= (dot y y + 1) / 2.
Proof.
have := combination_ge0 1 1 0 y z z; have := combination_ge0 1 (-1) 0 y z z.
by rewrite unit_length => ? ?; apply: Rabs_le; lra.
Qed.

Lemma cosine_range d (y z : sphere d) : -1 <= dot y z <= 1.
Proof. by have /Rabs_le_between := dot_bound y z; rewrite unit_length; lra. Qed.

Lemma dot_close d (y : vector d) (z z' : sphere d) t : 0 < t -> cosine_distance z z' <= t ^ 2 ->
  Rabs (dot y z - dot y z') <= t * (dot y y / 2 + 1).
Proof.
have := combination_ge0 t 1 (-1) y z z'; have := combination_ge0 t (-1) 1 y z z'.
by rewrite !unit_length /cosine_distance => ? ? ? ?; apply: Rabs_le; split; nra.
Qed.

Lemma vector_eq d (x y : vector d) : dot x x + dot y y <= 2 * dot x y -> x = y.
Proof.
elim: d x y => [[] [] //|n IH [a x] [b y]] /= close.
have := combination_ge0 1 (-1) 0 x y y; have := pow2_ge_0 (a - b) => ? ?.
by rewrite (IH x y) 1?(_ : a = b) //; nra.
Qed.

Lemma sphere_eq d (y z : sphere d) : dot y z = 1 -> y = z.
Proof.
case: y z => [y unit_y] [z unit_z] /= same; have equal : y = z by apply: vector_eq; lra.
by subst z; rewrite (Classical_Prop.proof_irrelevance _ unit_y unit_z).
Qed.

Lemma sphere_dimension d : sphere d -> (1 <= d)%nat.
Proof. by case: d => [[? /=]|? _]; [lra|lia]. Qed.

Definition pole n : sphere (S n) := @Build_sphere (S n) (1, origin n) ltac:(rewrite /= dot_origin; ring).

Lemma line_points (z : sphere 1) : z = plus_one \/ z = minus_one.
Proof.
have /= ? := unit_length z; case: (Rle_dec 0 (coordinates z).1) => ?; [left|right].
all: by apply: sphere_eq => /=; nra.
Qed.

(** Householder's reflection x - w <x, w> / (1 - <y, z>), with w = y - z. *)
Lemma orthogonal_transitive d (y z : sphere d) : exists2 Q, orthogonal Q & Q y = z.
Proof.
case: (Req_dec (dot y z) 1) => [/sphere_eq ->|apart].
  by exists (fun x => x) => //; split=> // x; exists x.
pose w := add y (scale (-1) z); pose reflect (x : sphere d) := add x (scale (- dot x w / (1 - dot y z)) w).
have w_length : dot w w = 2 * (1 - dot y z) by rewrite /w; expand; rewrite (dot_symmetric z y); ring.
have keeps x x' : dot (reflect x) (reflect x') = dot x x'.
  have := w_length; rewrite /reflect; move: (w) => v length; expand.
  by rewrite length (dot_symmetric v x'); field; lra.
exists (fun x => Build_sphere (etrans (keeps x x) (unit_length x))); last first.
  by apply: sphere_eq; rewrite /= /reflect /w; expand; field; lra.
split=> [|x]; first exact: keeps.
exists (Build_sphere (etrans (keeps x x) (unit_length x))); apply: sphere_eq.
have := w_length; rewrite /= /reflect /=; move: (w) => v length; expand.
by rewrite length (dot_symmetric v x); field; lra.
Qed.
