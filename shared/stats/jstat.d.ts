declare module "jstat" {
  const jStat: {
    studentt: Record<"inv" | "cdf", (point: number, degreesOfFreedom: number) => number>;
    normal: { cdf(point: number, mean: number, deviation: number): number };
    ibeta(x: number, a: number, b: number): number;
  };
  export default jStat;
}
