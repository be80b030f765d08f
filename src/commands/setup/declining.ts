import type { JailOffer } from "../../event/policy.js";
import type { TrustReview } from "../../trust/index.js";

/** A review whose `approve` leaves out some of the jail's offers, and prints what it could not fetch. */
export function declining(review: TrustReview, without?: readonly JailOffer[]): TrustReview {
  const approve = async (): Promise<void> => {
    const known = review.problems.length;
    await review.approve({ without });
    for (const problem of review.problems.slice(known)) console.log(`Problem: ${problem}`);
  };
  return { ...review, approve };
}
