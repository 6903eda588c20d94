<script setup lang="ts">
// A transparent layer over a chart's plotting area. It turns pointer and keyboard input into events for clicking,
// lassoing, zooming and panning. Positions are in canvas pixels.
import type { ChartArea } from 'chart.js'
import { computed, ref, shallowRef } from 'vue'

type Position = [number, number]

/** On a Mac, Ctrl and a click is a right click. */
const modifier = navigator.platform.startsWith('Mac') ? '⌘' : 'Ctrl'

const props = defineProps<{
  area: ChartArea
  label: string
  selectable: boolean
  zoomed: boolean
  /** True if the chart can be neither zoomed nor panned. */
  fixed: boolean
}>()
const emit = defineEmits<{
  hover: [position: Position | null]
  pick: [position: Position, adding: boolean]
  lasso: [loop: Position[], adding: boolean]
  clear: []
  /** The centre is given as shares of the width and height, from the bottom left. */
  zoom: [factor: number, centre?: Position]
  /** The distances are shares of the width and height. */
  pan: [right: number, up: number]
  reset: []
}>()

/** A press that moves no further than this is a click. */
const CLICK_PIXELS = 4
const ZOOM_STEP = 1.5
const PAN_STEP = 0.1
/** The limit on a wheel event's delta. One step of a mouse wheel reports a much larger delta than a touchpad does. */
const MAX_WHEEL_DELTA = 25
const MIDDLE_BUTTON = 1
const zoomButtons = [
  { sign: '−', name: 'Zoom out', factor: 1 / ZOOM_STEP },
  { sign: '+', name: 'Zoom in', factor: ZOOM_STEP }
]

const panTool = ref(false)
/** The lasso that is being drawn. */
const loop = shallowRef<Position[]>([])
let drag: { start: Position; last: Position; pans: boolean; moved: boolean } | null = null

const keyboardAttributes = computed(() => {
  if (props.fixed) return {}
  const label = `Plot of ${props.label}. Arrow keys pan, plus and minus zoom, 0 resets.`
  return { role: 'application', tabindex: 0, 'aria-label': label }
})

const positionOf = (event: MouseEvent): Position => [
  props.area.left + event.offsetX,
  props.area.top + event.offsetY
]
const hasModifier = (event: MouseEvent | KeyboardEvent): boolean => event.ctrlKey || event.metaKey

function press(event: PointerEvent): void {
  if (event.button > MIDDLE_BUTTON) return
  const pad = event.currentTarget as Element
  pad.setPointerCapture(event.pointerId)
  const start = positionOf(event)
  const pans = panTool.value || !props.selectable || event.button === MIDDLE_BUTTON || hasModifier(event)
  drag = { start, last: start, moved: false, pans }
}

function move(event: PointerEvent): void {
  const position = positionOf(event)
  if (!drag) {
    emit('hover', position)
    return
  }
  const [x, y] = position
  if (Math.hypot(x - drag.start[0], y - drag.start[1]) > CLICK_PIXELS) drag.moved = true
  if (!drag.moved) return
  emit('hover', null)
  if (drag.pans) emit('pan', (drag.last[0] - x) / props.area.width, (y - drag.last[1]) / props.area.height)
  else if (loop.value.length === 0) loop.value = [drag.start, position]
  else loop.value = [...loop.value, position]
  drag.last = position
}

function release(event: PointerEvent): void {
  const adding = event.shiftKey || hasModifier(event)
  if (drag && !drag.moved) emit('pick', drag.start, adding)
  else if (loop.value.length > 2) emit('lasso', loop.value, adding)
  endDrag()
}

function endDrag(): void {
  drag = null
  loop.value = []
}

/** The wheel alone scrolls the page. A touchpad's pinch arrives as Ctrl and the wheel. */
function onWheel(event: WheelEvent): void {
  if (!hasModifier(event) && !panTool.value) return
  event.preventDefault()
  const delta = Math.max(-MAX_WHEEL_DELTA, Math.min(MAX_WHEEL_DELTA, event.deltaY))
  emit('zoom', Math.exp(-delta / 100), [
    event.offsetX / props.area.width,
    1 - event.offsetY / props.area.height
  ])
}

const keyActions = new Map<string, () => void>([
  ['+', () => emit('zoom', ZOOM_STEP)],
  ['=', () => emit('zoom', ZOOM_STEP)],
  ['-', () => emit('zoom', 1 / ZOOM_STEP)],
  ['0', () => emit('reset')],
  ['ArrowLeft', () => emit('pan', -PAN_STEP, 0)],
  ['ArrowRight', () => emit('pan', PAN_STEP, 0)],
  ['ArrowUp', () => emit('pan', 0, PAN_STEP)],
  ['ArrowDown', () => emit('pan', 0, -PAN_STEP)],
  ['Escape', () => (drag ? endDrag() : emit('clear'))]
])

function onKey(event: KeyboardEvent): void {
  const action = hasModifier(event) ? undefined : keyActions.get(event.key)
  if (!action) return
  event.preventDefault()
  action()
}
</script>

<template>
  <div
    class="surface"
    :style="{
      left: `${area.left}px`,
      top: `${area.top}px`,
      width: `${area.width}px`,
      height: `${area.height}px`
    }"
  >
    <div
      class="pad"
      :class="{ pans: !fixed && (panTool || !selectable) }"
      v-bind="keyboardAttributes"
      @pointerdown="press"
      @pointermove="move"
      @pointerup="release"
      @pointercancel="endDrag"
      @pointerleave="emit('hover', null)"
      @wheel="onWheel"
      @keydown="onKey"
    />
    <svg
      v-if="loop.length > 0"
      class="lasso"
      :viewBox="`${area.left} ${area.top} ${area.width} ${area.height}`"
      aria-hidden="true"
    >
      <polygon :points="loop.join(' ')" />
    </svg>
    <div v-if="!fixed" class="tools row gap-4" :class="{ zoomed }">
      <button v-if="zoomed" class="button small" @click="emit('reset')">Reset zoom</button>
      <button
        v-if="selectable"
        class="button small"
        :aria-pressed="panTool"
        :title="`Drag to move the view, not to lasso rows (or hold ${modifier})`"
        @click="panTool = !panTool"
      >
        Pan
      </button>
      <button
        v-for="{ sign, name, factor } in zoomButtons"
        :key="name"
        class="button small"
        :aria-label="name"
        :title="`${name} (${modifier} + wheel)`"
        @click="emit('zoom', factor)"
      >
        {{ sign }}
      </button>
    </div>
  </div>
</template>

<style scoped>
.surface,
.pad,
.lasso,
.tools {
  position: absolute;
}
.pad,
.lasso {
  inset: 0;
  width: 100%;
  height: 100%;
}
.pad {
  outline-offset: -2px;
  cursor: crosshair;
  touch-action: none;
}
.pad.pans {
  cursor: grab;
}
.lasso {
  pointer-events: none;
  fill: color-mix(in srgb, var(--accent) 12%, transparent);
  fill-rule: evenodd;
  stroke: var(--accent);
  stroke-dasharray: 4 3;
}
.tools {
  top: 6px;
  right: 6px;
  opacity: 0;
  transition: opacity 0.12s;
}
.tools.zoomed,
.surface:is(:hover, :has(:focus-visible)) .tools {
  opacity: 1;
}
</style>
