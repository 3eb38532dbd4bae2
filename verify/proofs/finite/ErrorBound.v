(** The bound on the distance of an approximate answer from the optimum.

    u and v are any vectors, such as a solver's, and B is any feasible matrix, such as a repair of
    their matrix [primal_on allowed K eta u v]. *)
From DSVerify Require Export Optimality.

Section ErrorBound.
Variables (R : realFieldType) (I : finType) (allowed : I -> I -> bool).
Implicit Types (A B C K : I -> I -> R) (u v : I -> R) (eta : R).
Local Notation n := #|I|%:R.

(** * The duality gap *)

(** The gap bounds the squared errors of both B and the matrix of u and v, added together. *)
Theorem gap_bound K eta u v B A :
  0 < eta -> feasible_on allowed B -> optimal_on allowed K eta A ->
  squared_distance B A + squared_distance A (primal_on allowed K eta u v)
  <= gap allowed K eta u v B.
Proof. exact: plan_gap_bound. Qed.

(** If B is zero wherever K_ij - u_i - v_j is negative, then B and the matrix of u and v are both
    as near to the optimum as they are to each other. *)
Theorem supported_repair_bound K eta u v B A :
  0 < eta -> feasible_on allowed B -> (forall i j, B i j != 0 -> 0 <= K i j - u i - v j) ->
  optimal_on allowed K eta A ->
  let P := primal_on allowed K eta u v in
  squared_distance B A <= squared_distance B P /\ squared_distance A P <= squared_distance B P.
Proof.
move=> eta_gt0 feasB active optA P; have := gap_bound u v eta_gt0 feasB optA.
rewrite gap_on_support // => bound.
by split; apply: le_trans bound; rewrite ?ler_addl ?ler_addr squared_norm_ge0.
Qed.

(** The optimum's norm is at least n, which turns an absolute bound into a relative one. *)
Theorem norm_at_least_n A : doubly_stochastic A -> n ^+ 2 <= squared_norm A.
Proof.
move=> [_ rows _]; rewrite expr2 -sum_all; apply: ler_sum => i _.
have : \sum_j (2 * A i j - 1) <= \sum_j A i j ^+ 2.
  by apply: ler_sum => j _; rearrange (sqr_ge0 (A i j - 1)).
by rewrite sumrB -mulr_sumr rows sum_all => known; rearrange known.
Qed.

(** The bound of last resort, for a non-negative answer that has no repair. *)
Theorem crude_bound A B : (forall i j, 0 <= A i j) -> (forall i j, 0 <= B i j) ->
  squared_distance A B <= squared_norm A + squared_norm B.
Proof. exact: crude_distance. Qed.

(** * Rounding *)

(** The optimum moves no further than K / eta does. *)
Theorem projection_nonexpansive K K' eta A A' :
  0 < eta -> optimal_on allowed K eta A -> optimal_on allowed K' eta A' ->
  squared_distance A A' <= squared_norm (fun i j => (K i j - K' i j) / eta).
Proof.
move=> eta_gt0 optA optA'.
have := ler_add (optimum_growth eta_gt0 optA optA'.1) (optimum_growth eta_gt0 optA' optA.1).
rewrite -subr_ge0 -[X in _ -> is_true X]subr_ge0 => /le_trans; apply.
rewrite /objective /squared_distance /squared_norm.
rewrite -!sumrB -!big_split -sumrB; apply: ler_sum => i _ /=.
rewrite -!sumrB -!big_split -sumrB; apply: ler_sum => j _ /=.
by rearrange (sqr_ge0 ((K i j - K' i j) / eta - (A i j - A' i j))).
Qed.

(** How far a computed matrix C is from [K - u - v]_+ / eta. Where C is positive it is compared
    with (K - u - v) / eta itself, even if that is negative. *)
Definition rounding K eta u v C i j :=
  if C i j == 0 then primal_on allowed K eta u v i j else (K i j - u i - v j) / eta - C i j.

(** What the float checker establishes about its matrix C: some feasible B, zero wherever C is,
    lies within r of it, and its rounding is at most s. *)
Definition certified K eta u v C B (r s : R) :=
  [/\ forall i j, 0 <= C i j, forall i j, ~~ allowed i j -> C i j = 0,
      feasible_on allowed B /\ forall i j, C i j = 0 -> B i j = 0,
      0 <= r /\ squared_distance B C <= r ^+ 2
    & 0 <= s /\ squared_norm (rounding K eta u v C) <= s ^+ 2].

(** C is then within r + s of the optimum, since it is the exact matrix of u and v for a nearby K. *)
Theorem certified_bound K eta u v C B (r s : R) A :
  0 < eta -> certified K eta u v C B r s -> optimal_on allowed K eta A ->
  squared_distance A C <= (r + s) ^+ 2.
Proof.
move=> eta_gt0 [ge0 zeros [feasB inside] [r_ge0 near] [s_ge0 rounded]] optA.
pose K' i j := K i j - eta * rounding K eta u v C i j.
have positive i j : C i j != 0 -> K' i j - u i - v j = eta * C i j.
  by rewrite /K' /rounding => /negbTE ->; by_algebra.
have form : C =2 primal_on allowed K' eta u v.
  move=> i j; rewrite /primal_on; case: ifPn => [ok|/zeros //].
  have [zero|/positive ->] := eqVneq (C i j) 0.
    rewrite zero positive_part_0 ?mul0r // /K' /rounding zero eqxx /primal_on ok.
    by have := positive_part_ge0 (- (K i j - u i - v j)); rewrite positive_part_opp => known; rearrange known.
  by rewrite positive_part_id ?pmulr_rge0 //; by_algebra.
have active i j : B i j != 0 -> 0 <= K' i j - u i - v j.
  by move=> /(contra_neq (inside i j)) /positive ->; rewrite pmulr_rge0.
have [A' optA'] := optimum_on_exists K' eta_gt0 feasB.
have [_] := supported_repair_bound eta_gt0 feasB active optA'.
rewrite -!(eq_squared_distance (fun _ _ => erefl) form) => /le_trans /(_ near) repaired.
have moved : squared_distance A' A <= s ^+ 2.
  apply: le_trans (projection_nonexpansive eta_gt0 optA' optA) (le_trans _ rounded).
  by apply: norm_monotone => i j; rewrite /K'; rearrange (lexx (0 : R)).
by apply: (norm_triangle r_ge0 s_ge0 repaired moved) => i j; ring.
Qed.

End ErrorBound.
