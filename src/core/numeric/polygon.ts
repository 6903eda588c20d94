/** The corners of a closed outline, such as a lasso's. */
export type Polygon = [x: number, y: number][]

/**
 * Makes a test of whether a point lies inside a polygon. By the even–odd rule it does if a ray from the point
 * to the right crosses an odd number of edges.
 */
export function pointInPolygonTest(corners: Polygon): (x: number, y: number) => boolean {
  const xs = Float64Array.from(corners, ([x]) => x)
  const ys = Float64Array.from(corners, ([, y]) => y)
  const minX = Math.min(...xs)
  const maxX = Math.max(...xs)
  const minY = Math.min(...ys)
  const maxY = Math.max(...ys)
  return (x, y) => {
    const isInBoundingBox = x >= minX && x <= maxX && y >= minY && y <= maxY
    if (!isInBoundingBox) return false
    let isInside = false
    for (let to = 0, from = xs.length - 1; to < xs.length; from = to++) {
      const startsAbove = ys[from] > y
      const endsAbove = ys[to] > y
      if (startsAbove === endsAbove) continue
      const crossingX = xs[from] + ((y - ys[from]) * (xs[to] - xs[from])) / (ys[to] - ys[from])
      if (x < crossingX) isInside = !isInside
    }
    return isInside
  }
}
