// Margin holds a date as the number of days since 1 January 1970, with the time of day as its fraction.

export const SECONDS_PER_DAY = 86_400
export const MILLISECONDS_PER_DAY = 1000 * SECONDS_PER_DAY

const START_OF_YEAR_1 = -719_162
const START_OF_YEAR_10000 = 2_932_897

/** True if a date falls in the years 1 to 9999. It is false for a missing date. */
export const isInCalendar = (days: number): boolean => days >= START_OF_YEAR_1 && days < START_OF_YEAR_10000

/** True if a date is not at midnight. It is false for a missing date. */
export const hasTimeOfDay = (days: number): boolean => Math.abs(days % 1) > 0
