// The symbols that count as words. They are listed here because Unicode's properties change between versions of
// Electron, and a saved model must always read the same words. Each item is a code point, or a range of them, in
// hexadecimal.

/** Extended_Pictographic in Unicode 16, which includes the places reserved for later emoji. */
const PICTOGRAPHS = `
  a9 ae 203c 2049 2122 2139 2194-2199 21a9-21aa 231a-231b 2328 2388 23cf 23e9-23f3 23f8-23fa 24c2 25aa-25ab 25b6
  25c0 25fb-25fe 2600-2605 2607-2612 2614-2685 2690-2705 2708-2712 2714 2716 271d 2721 2728 2733-2734 2744 2747
  274c 274e 2753-2755 2757 2763-2767 2795-2797 27a1 27b0 27bf 2934-2935 2b05-2b07 2b1b-2b1c 2b50 2b55 3030 303d
  3297 3299 1f000-1f0ff 1f10d-1f10f 1f12f 1f16c-1f171 1f17e-1f17f 1f18e 1f191-1f19a 1f1ad-1f1e5 1f201-1f20f
  1f21a 1f22f 1f232-1f23a 1f23c-1f23f 1f249-1f3fa 1f400-1f53d 1f546-1f64f 1f680-1f6ff 1f774-1f77f 1f7d5-1f7ff
  1f80c-1f80f 1f848-1f84f 1f85a-1f85f 1f888-1f88f 1f8ae-1f8ff 1f90c-1f93a 1f93c-1f945 1f947-1faff 1fc00-1fffd`

/** The currency signs of Unicode 16. */
const CURRENCY_SIGNS = `
  24 a2-a5 58f 60b 7fe-7ff 9f2-9f3 9fb af1 bf9 e3f 17db 20a0-20c0 a838 fdfc fe69 ff04 ffe0-ffe1 ffe5-ffe6
  11fdd-11fe0 1e2ff 1ecb0`

/** The content of a regular expression's character class. */
export const SYMBOL_RANGES = `${PICTOGRAPHS} ${CURRENCY_SIGNS}`.replace(/\w+/g, '\\u{$&}').replace(/\s/g, '')
