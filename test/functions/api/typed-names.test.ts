import { expect, it } from 'vitest';
import { nameIn, splitList } from '../../../functions/queries/typed-names.js';

it.each([
  [' HTTPS://News.Example:8443/a?b=c#d ', 'news.example'],
  ['news.example/page', 'news.example'],
  ['news.example.', 'news.example'],
  ['ftp://user@news.example/', 'news.example'],
  ['bücher.example', 'xn--bcher-kva.example'],
  ['Facebook Messenger', 'facebook_messenger'],
  ['whats app', 'whatsapp'],
  ['signal/chat', 'signal/chat'],
  ['Radio Farda', 'radio farda'],
  ['<img src=x>.example', '<img src=x>.example'],
])('%s names %s', (text, name) => expect(nameIn(text)).toBe(name));

it.each([
  ['XA, XB,,XC ', ['XA', 'XB', 'XC']],
  ['signal/chat,a.example', ['signal/chat', 'a.example']],
  ['https://a.example/@1,2,3z', ['https://a.example/@1,2,3z']],
  ['https://a.example/,b.example', ['https://a.example/', 'b.example']],
  ['a.example/x,https://b.example/y, tor', ['a.example/x', 'https://b.example/y', 'tor']],
])('%s is the list %j', (text, items) => expect(splitList(text)).toEqual(items));
