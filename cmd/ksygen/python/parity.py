"""Parses layers with the specs' Python parsers, forces every instance, and
compares each value with kdump's JSON. It talks as parity.js does.

usage: python parity.py DIR
For each spec, DIR has its parser as ID.py and the spec itself as ID.json.
"""
import enum
import importlib
import json
import re
import sys
import traceback
from pathlib import Path


class Comparison:
    """Compares one layer. The fields to compare come from the spec, not from kdump."""

    def __init__(self, spec, result):
        self.result = result
        self.holds_bytes = '-kdump-encoding' in spec['meta']
        self.fields = {}
        self.learn(spec['meta']['id'], spec)

    def learn(self, name, type_):
        instances = [{**field, 'id': id_} for id_, field in type_.get('instances', {}).items()]
        self.fields[class_name(name)] = type_.get('seq', []) + instances
        for inner in type_.get('types', {}).items():
            self.learn(*inner)

    def same(self, path, theirs, ours):
        self.result['values'] += 1
        if theirs != ours and len(self.result['differences']) < 10:
            self.result['differences'].append(f'{path}: Python has {theirs!r:.80}, kdump {ours!r:.80}')

    def record(self, path, theirs, ours):
        present = []
        for field in self.fields[type(theirs).__name__]:
            id_ = field['id']
            value = getattr(theirs, id_, None)
            if value is None or field.get('-kdump-omit'):
                continue
            if '-kdump-shown-if' in field and not getattr(value, field['-kdump-shown-if']):
                continue
            present.append(id_)
            if id_ in ours and field.get('-kdump-payload'):
                self.same(f'{path}{id_}.size', len(value), ours[id_]['size'])
            elif id_ in ours:
                self.value(path + id_, value, ours[id_])
        self.same(f'fields of {path}', sorted(present), sorted(ours))

    def value(self, path, theirs, ours):
        if isinstance(theirs, bytes):
            self.same(path, theirs.hex(), ours)
        elif isinstance(theirs, list):
            self.same(f'length of {path}', len(theirs), len(ours))
            for i, pair in enumerate(zip(theirs, ours)):
                self.value(f'{path}.{i}', *pair)
        elif isinstance(theirs, enum.Enum):
            self.same(path, theirs.name, ours)
        elif isinstance(theirs, str) and self.holds_bytes:
            # kdump reads the bytes as UTF-8, and gives those that are not as %XX.
            text = theirs.encode('latin1').decode('utf8', 'surrogateescape')
            self.same(path, re.sub('[\udc80-\udcff]', lambda byte: f'%{ord(byte[0]) & 0xff:02X}', text), ours)
        elif hasattr(theirs, '_io'):
            self.record(path + '.', theirs, ours)
        else:
            self.same(path, theirs, ours)


def class_name(id_):
    return ''.join(word.capitalize() for word in id_.split('_'))


def compare(folder, path):
    result = {'values': 0, 'differences': []}
    for i, layer in enumerate(json.loads(Path(path).read_bytes())['layers']):
        if not layer['spec']:
            continue  # it only holds members
        try:
            parser = getattr(importlib.import_module(layer['spec']), class_name(layer['spec']))
            parsed = parser.from_bytes(Path(f'{path}.{i}').read_bytes())
            parsed._read()
            spec = json.loads((folder / f"{layer['spec']}.json").read_bytes())
            Comparison(spec, result).record('', parsed, layer['fields'])
        except Exception:
            result['differences'].append(f"{layer['name']}: {traceback.format_exc()}")
    return result


if __name__ == '__main__':
    sys.path.insert(0, sys.argv[1])
    for line in sys.stdin:
        print(json.dumps(compare(Path(sys.argv[1]), line.strip())), flush=True)
