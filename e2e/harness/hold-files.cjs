// Loaded into main before the app. While a file NAME.held exists, NAME cannot be renamed, as on Windows
// when another program has it open.
const fs = require('node:fs')
const { syncBuiltinESMExports } = require('node:module')

const { rename } = fs.promises
fs.promises.rename = async (from, to) => {
  if (fs.existsSync(`${from}.held`))
    throw Object.assign(new Error('resource busy or locked'), { code: 'EBUSY' })
  return rename(from, to)
}
syncBuiltinESMExports()
