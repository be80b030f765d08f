import { describeReview, reviewTrust } from "barbless";

const review = await reviewTrust({ cwd: process.cwd(), jailed: true });
console.log(describeReview(review)); // or draw review.hooks: name, when, what, powers, files, status, changes
await review.approve(); // once the user agrees; it records exactly what the review showed
