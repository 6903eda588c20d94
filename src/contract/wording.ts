// The window words numbers and orders names exactly as messages and reports do.
export * from '#core/wording'
export * from '#core/model/describe'
