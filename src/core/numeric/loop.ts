/** The corners of a closed outline, such as a lasso's. */
export type Loop = [x: number, y: number][]

/** Tells whether a point lies inside a loop, by the even–odd rule. */
export function encloses(loop: Loop): (x: number, y: number) => boolean {
  const [xs, ys] = [0, 1].map((side) => Float64Array.from(loop, (corner) => corner[side]))
  const left = Math.min(...xs)
  const right = Math.max(...xs)
  const low = Math.min(...ys)
  const high = Math.max(...ys)
  return (x, y) => {
    if (!(x >= left && x <= right && y >= low && y <= high)) return false
    let inside = false
    for (let to = 0, from = xs.length - 1; to < xs.length; from = to++) {
      if (
        ys[from] > y !== ys[to] > y &&
        x < xs[from] + ((y - ys[from]) * (xs[to] - xs[from])) / (ys[to] - ys[from])
      )
        inside = !inside
    }
    return inside
  }
}
