// Results in words.

export const number = (value) => BigInt(value).toLocaleString("en");
export const counted = (value, noun, plural = `${noun}s`) => `${number(value)} ${Number(value) === 1 ? noun : plural}`;
export const sentence = (words) => (words ? `${words[0].toUpperCase()}${words.slice(1)}.` : "");

export function duration(seconds) {
  return seconds < 1 ? `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms` : `${seconds.toFixed(1)} s`;
}

function objective(problem, value) {
  if (problem.kind === "flip" && !problem.costs) {
    return problem.objective === "buttons" ? counted(value, "button") : counted(value, "press", "presses");
  }
  const byGoal = {
    "fewest-pieces": counted(value, "piece"),
    "most-cells": `${counted(value, "cell")} left empty`,
    "most-pieces": `${counted(value, "piece")} left over`,
  };
  return (problem.kind === "tiling" && byGoal[problem.goal]) || `Cost ${number(value)}`;
}

export function verdict(problem, result) {
  if (result.status === "infeasible") return "There is no solution";
  if (result.count !== undefined) {
    const distinct = result.distinct === undefined ? "" : `, ${number(result.distinct)} up to symmetry`;
    return `${result.complete ? "" : "At least "}${counted(result.count, "solution")}${distinct}`;
  }
  if (result.objective === undefined) return result.status === "feasible" ? "Solved" : "No solution yet";
  const words = objective(problem, result.objective);
  if (result.status === "optimal") return `${words}, proved best`;
  return `${words} so far; none is below ${number(result.bound)}`;
}

export function details(result) {
  const how = result.backend ? `${result.backend}, ${duration(result.seconds)}` : duration(result.seconds);
  return `${sentence(result.reason)} (${how})`.trim();
}
