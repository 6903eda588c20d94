<script setup lang="ts">
// Lies over a chart's plotting area and turns the pointer and keys into picks, lassos, zooms and pans.
// Positions are the canvas's pixels.
import type { ChartArea } from 'chart.js'
import { ref, shallowRef } from 'vue'

type Position = [number, number]

/** On a Mac, Ctrl and a click is a right click. */
const modifier = navigator.platform.startsWith('Mac') ? '⌘' : 'Ctrl'

const props = defineProps<{
  area: ChartArea
  label: string
  selectable: boolean
  zoomed: boolean
  fixed: boolean
}>()
const emit = defineEmits<{
  hover: [at: Position | null]
  pick: [at: Position, adding: boolean]
  lasso: [loop: Position[], adding: boolean]
  clear: []
  zoom: [factor: number, about?: Position]
  pan: [across: number, up: number]
  reset: []
}>()

const CLICK_PIXELS = 4
const ZOOM_STEP = 1.5
const PAN_STEP = 0.1
const zoomButtons = [
  ['−', 'Zoom out', 1 / ZOOM_STEP],
  ['+', 'Zoom in', ZOOM_STEP]
] as const

const panTool = ref(false)
const loop = shallowRef<Position[]>([])
let drag: { start: Position; last: Position; pans: boolean; moved: boolean } | null = null

const positionOf = (event: MouseEvent): Position => [
  props.area.left + event.offsetX,
  props.area.top + event.offsetY
]

function press(event: PointerEvent): void {
  if (event.button > 1) return
  ;(event.currentTarget as Element).setPointerCapture(event.pointerId)
  const start = positionOf(event)
  drag = {
    start,
    last: start,
    moved: false,
    pans: panTool.value || !props.selectable || event.button === 1 || event.ctrlKey || event.metaKey
  }
}

function move(event: PointerEvent): void {
  const at = positionOf(event)
  if (!drag) return emit('hover', at)
  drag.moved ||= Math.hypot(at[0] - drag.start[0], at[1] - drag.start[1]) > CLICK_PIXELS
  if (!drag.moved) return
  emit('hover', null)
  if (drag.pans)
    emit('pan', (drag.last[0] - at[0]) / props.area.width, (at[1] - drag.last[1]) / props.area.height)
  else loop.value = [...(loop.value.length > 0 ? loop.value : [drag.start]), at]
  drag.last = at
}

function release(event: PointerEvent): void {
  const adding = event.shiftKey || event.ctrlKey || event.metaKey
  if (drag && !drag.moved) emit('pick', drag.start, adding)
  else if (loop.value.length > 2) emit('lasso', loop.value, adding)
  endDrag()
}

function endDrag(): void {
  drag = null
  loop.value = []
}

/** A plain wheel scrolls the page. A touchpad's pinch arrives as Ctrl and the wheel. */
function wheel(event: WheelEvent): void {
  if (!event.ctrlKey && !event.metaKey && !panTool.value) return
  event.preventDefault()
  const factor = Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100)
  emit('zoom', factor, [event.offsetX / props.area.width, 1 - event.offsetY / props.area.height])
}

const keys = new Map<string, () => void>([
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
  const action = event.ctrlKey || event.metaKey ? undefined : keys.get(event.key)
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
      v-bind="
        fixed
          ? {}
          : {
              role: 'application',
              tabindex: 0,
              'aria-label': `Plot of ${label}. Arrow keys pan, plus and minus zoom, 0 resets.`
            }
      "
      @pointerdown="press"
      @pointermove="move"
      @pointerup="release"
      @pointercancel="endDrag"
      @pointerleave="emit('hover', null)"
      @wheel="wheel"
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
        v-for="[sign, name, factor] in zoomButtons"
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
