(** From any duals and any plan to an interval for any matrix's distance from the optimal plan.
    The reference checker and the verified checker both compute this interval. *)
From DSVerify Require Export Transport.

Section Ball.
Variables (R : realFieldType) (I J : finType) (allowed : I -> J -> bool) (a : I -> R) (b : J -> R).
Implicit Types (A B C K : I -> J -> R) (u : I -> R) (v : J -> R) (eta : R).

(** The midpoint of the plan B and the matrix of the duals. *)
Definition centre K eta u v B i j := (primal_on allowed K eta u v i j + B i j) / 2.

Definition squared_radius K eta u v B :=
  \sum_i \sum_j (((B i j - primal_on allowed K eta u v i j) / 2) ^+ 2
                 + B i j * positive_part (u i + v j - K i j) / eta).

(** The optimum lies in that ball. This is the gap bound and the parallelogram law. *)
Theorem optimum_in_ball K eta u v B A :
  0 < eta -> plan allowed a b B -> optimal_plan allowed a b K eta A ->
  squared_distance A (centre K eta u v B) <= squared_radius K eta u v B.
Proof.
move=> eta_gt0 planB /(plan_gap_bound u v eta_gt0 planB).
rewrite -subr_ge0 -[X in _ -> is_true X]subr_ge0 -[X in _ -> is_true X](pmulr_rge0 _ (ltr0Sn R 1)) => /le_trans; apply.
rewrite /gap /squared_radius /squared_distance /squared_norm /centre.
do 2 (rewrite [2 / eta * _]mulr_sumr -!big_split -!sumrB mulr_sumr; apply: ler_sum => ? _ /=).
by move: (primal_on _ _ _ _ _ _ _) (positive_part _) => w z; rearrange (lexx (0 : R)).
Qed.

(** A is within [radius] of M, C is between [near] and [far] from M, the norm of C is between [small]
    and [large], and that of A is at least [least]. *)
Lemma interval_from_ball A C (M : I -> J -> R) (radius near far small large least : R) :
  norm_at_most (fun i j => A i j - M i j) radius ->
  norm_at_least (fun i j => C i j - M i j) near -> norm_at_most (fun i j => C i j - M i j) far ->
  norm_at_least C small -> norm_at_most C large -> norm_at_least A least -> 0 < least ->
  relative_distance_within C A (positive_part (near - radius) / (large + (far + radius)))
    ((far + radius) / Num.max (small - (far + radius)) least).
Proof.
move=> ball nearC farC smallC largeC [_ leastA] least_gt0; pose E i j := C i j - A i j.
have [low_ge0 lowE] : norm_at_least E (positive_part (near - radius)).
  by apply: (difference_at_least nearC ball) => i j; rewrite /E; ring.
have highE : norm_at_most E (far + radius).
  by apply: (difference_at_most farC ball) => i j; rewrite /E; ring.
have back i j : A i j = C i j - E i j by rewrite /E; ring.
have [most_ge0 mostA] := difference_at_most largeC highE back.
have [_ lowA] := difference_at_least smallC highE back.
move: (far + radius) (positive_part (near - radius)) highE most_ge0 mostA lowA low_ge0 lowE.
move=> high low [high_ge0 highE] most_ge0 mostA lowA low_ge0 lowE.
have [floor_gt0 floorA] : 0 < Num.max (small - high) least /\ Num.max (small - high) least ^+ 2 <= squared_norm A.
  case: (leP (small - high) least) => // /(lt_trans least_gt0) positive; split=> //.
  by rewrite -(positive_part_id (ltW positive)).
split; rewrite ?divr_ge0 ?(ltW floor_gt0) //; first by rewrite (lt_le_trans _ leastA) ?exprn_gt0.
  apply: le_trans (ler_wpmul2l (sqr_ge0 _) mostA) (le_trans _ lowE); rewrite -exprMn.
  have [->|nonzero] := eqVneq (large + high) 0; last by rewrite divfK.
  by rewrite mulr0 expr0n sqr_ge0.
apply: le_trans highE (le_trans _ (ler_wpmul2l (sqr_ge0 _) floorA)).
by rewrite -exprMn divfK ?lt0r_neq0.
Qed.

(** Two non-negative matrices are never very far apart. *)
Lemma interval_from_signs A C (large least low high bound : R) :
  (forall i j, 0 <= C i j) -> (forall i j, 0 <= A i j) ->
  norm_at_most C large -> norm_at_least A least -> 0 < least ->
  0 <= bound /\ large / least * (large / least) + 1 <= bound ^+ 2 ->
  relative_distance_within C A low high -> relative_distance_within C A low (Num.min high bound).
Proof.
move=> C_ge0 A_ge0 [_ largeC] [_ leastA] least_gt0 [bound_ge0 enough].
case: (leP high bound) => // _ [A_gt0 low_ge0 _ below _]; split=> //.
apply: le_trans (crude_distance C_ge0 A_ge0) (le_trans _ (ler_wpmul2r (ltW A_gt0) enough)).
by rearrange (ler_add largeC (ler_wpmul2l (sqr_ge0 (large / least)) leastA)).
Qed.

End Ball.
