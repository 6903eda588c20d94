import { type DateCell, MILLISECONDS_PER_DAY } from './parse-date'
import { type DateOrder, dateOrders } from './read-options'

/** Counts, for each order of day, month and year, the cells of a column that it can read. */
export class OrderTally {
  readonly readable = { dmy: 0, mdy: 0, ymd: 0 }
  /** How many cells depend on the order. */
  orderDependentCount = 0
  /** The dates whose day and month could be swapped, as they read with the day first. */
  private readonly swappable = new Set<number>()

  add(cell: DateCell, count = 1): void {
    if (cell.dependsOnOrder) {
      this.orderDependentCount += count
      if (!Number.isNaN(cell.dmy) && !Number.isNaN(cell.mdy)) this.swappable.add(Math.floor(cell.dmy))
    }
    if (!Number.isNaN(cell.dmy)) this.readable.dmy += count
    if (!Number.isNaN(cell.mdy)) this.readable.mdy += count
    if (!Number.isNaN(cell.ymd)) this.readable.ymd += count
  }

  /** How many cells the best order reads. */
  get mostReadable(): number {
    return Math.max(...Object.values(this.readable))
  }

  /** The orders that read the most cells. */
  get bestOrders(): DateOrder[] {
    const { mostReadable } = this
    return dateOrders.filter((order) => this.readable[order] === mostReadable)
  }

  /** The order that the cells prove, if they do. A two-digit year comes first only where nothing else fits. */
  get provenOrder(): DateOrder | undefined {
    const { bestOrders } = this
    return bestOrders.includes('dmy') && bestOrders.includes('mdy') ? undefined : bestOrders[0]
  }

  /**
   * The order that makes a monthly series of dates that read both ways. The other would give the first
   * days of one month, year after year, or a run of days that happens to end on the twelfth.
   */
  get monthlyOrder(): DateOrder | undefined {
    const dates = Array.from(this.swappable, (days) => new Date(days * MILLISECONDS_PER_DAY))
    const countDistinct = (part: (date: Date) => number): number => new Set(dates.map(part)).size
    const firstParts = countDistinct((date) => date.getUTCDate())
    const secondParts = countDistinct((date) => date.getUTCMonth())
    const years = countDistinct((date) => date.getUTCFullYear())
    // In a monthly series the day is constant, and the part that varies is the month.
    const days = Math.min(firstParts, secondParts)
    const months = Math.max(firstParts, secondParts)
    const leastMonths = years > 1 ? 2 : 12
    if (days !== 1 || months < leastMonths) return undefined
    return firstParts === 1 ? 'dmy' : 'mdy'
  }
}
