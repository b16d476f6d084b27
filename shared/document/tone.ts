export type Tone = 'good' | 'bad' | 'warning' | 'busy' | 'neutral';

const TONES: Record<string, Tone> = {
  passed: 'good',
  better: 'good',
  same: 'good',
  hit: 'good',
  survived: 'good',
  failed: 'bad',
  blocked: 'bad',
  regressed: 'bad',
  miss: 'bad',
  lost: 'bad',
  partial: 'warning',
  inconclusive: 'warning',
  interrupted: 'warning',
  not_comparable: 'warning',
  excused: 'warning',
  running: 'busy',
};

export function toneOf(status: string): Tone {
  return TONES[status] ?? 'neutral';
}
